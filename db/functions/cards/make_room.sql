-- Spreads out the cards around the spot just after (_position, _after_id), and returns
-- the position left free there. The window doubles until it can be made sparse, so the
-- cost follows the crowding and not the length of the column.
CREATE OR REPLACE FUNCTION make_room(_column_id bigint, _moving_id bigint, _position bigint, _after_id bigint)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _gap     constant bigint := position_gap();
    _bound   constant bigint := position_bound();
    _reach   integer := 8;
    _below   bigint[]; -- card ids, nearest the spot first
    _above   bigint[];
    _floor   bigint;   -- the positions just outside the window, which stay put
    _ceiling bigint;
    _slots   integer;
    _step    bigint;
    _spot    bigint;
BEGIN
    LOOP
        SELECT coalesce((array_agg(card_id))[:_reach], '{}'), (array_agg(position))[_reach + 1] INTO _below, _floor
        FROM (
            SELECT card_id, position FROM memberships
            WHERE column_id = _column_id AND left_at IS NULL AND card_id IS DISTINCT FROM _moving_id
              AND (position, card_id) <= (_position, _after_id)
            ORDER BY position DESC, card_id DESC LIMIT _reach + 1
        ) nearest;
        SELECT coalesce((array_agg(card_id))[:_reach], '{}'), (array_agg(position))[_reach + 1] INTO _above, _ceiling
        FROM (
            SELECT card_id, position FROM memberships
            WHERE column_id = _column_id AND left_at IS NULL AND card_id IS DISTINCT FROM _moving_id
              AND (position, card_id) > (_position, _after_id)
            ORDER BY position, card_id LIMIT _reach + 1
        ) nearest;

        -- A window that reaches an end of the column can spread past it.
        _slots := cardinality(_below) + cardinality(_above) + 2;
        _floor := greatest(coalesce(_floor, _ceiling - _slots * _gap, 0), -_bound);
        _ceiling := least(coalesce(_ceiling, _floor + _slots * _gap), _bound);
        _step := (_ceiling - _floor) / _slots;

        -- Wider windows must come out sparser, or they would soon be needed again.
        EXIT WHEN _step >= least(_reach * 64, _gap / 2);
        _reach := _reach * 2;
    END LOOP;

    _spot := _floor + (cardinality(_below) + 1) * _step;
    UPDATE memberships m
    SET position = _spot + spread.distance * _step, respacings = respacings + 1
    FROM (
        SELECT id, -n AS distance FROM unnest(_below) WITH ORDINALITY AS below (id, n)
        UNION ALL
        SELECT id, n FROM unnest(_above) WITH ORDINALITY AS above (id, n)
    ) spread
    WHERE m.card_id = spread.id AND m.left_at IS NULL AND m.position <> _spot + spread.distance * _step;

    -- The moving card has changed places, so it must not keep its position by coincidence.
    RETURN _spot + (EXISTS (SELECT FROM memberships WHERE card_id = _moving_id AND left_at IS NULL AND position = _spot))::integer;
END $$;
