-- Where a card goes when dropped before or after an anchor, or at the end with neither.
-- A card that is already there gets the position it has. _card_id is null for a new card.
CREATE OR REPLACE FUNCTION find_position(_column_id bigint, _card_id bigint, _before_id bigint, _after_id bigint)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _gap    constant bigint := 1 << 20;
    _bound  constant bigint := 1::bigint << 53;
    _anchor memberships;
    _lower  memberships;
    _upper  memberships;
    _position bigint;
BEGIN
    IF _before_id IS NOT NULL AND _after_id IS NOT NULL THEN
        RAISE 'Give before_id or after_id, not both.' USING ERRCODE = 'LW003';
    END IF;
    IF coalesce(_before_id, _after_id) IS NOT NULL THEN
        SELECT * INTO _anchor FROM memberships WHERE card_id = coalesce(_before_id, _after_id) AND left_at IS NULL;
        IF _anchor.column_id IS DISTINCT FROM _column_id THEN
            RAISE 'The card to drop beside is not in that column.' USING ERRCODE = 'LW006';
        END IF;
    END IF;

    IF _after_id IS NOT NULL THEN
        _lower := _anchor;
        SELECT * INTO _upper FROM memberships
        WHERE column_id = _column_id AND left_at IS NULL AND (position, card_id) > (_lower.position, _lower.card_id)
        ORDER BY position, card_id LIMIT 1;
    ELSE
        _upper := _anchor;
        SELECT * INTO _lower FROM memberships
        WHERE column_id = _column_id AND left_at IS NULL
          AND (position, card_id) < (coalesce(_upper.position, _bound), coalesce(_upper.card_id, 0))
        ORDER BY position DESC, card_id DESC LIMIT 1;
    END IF;

    _position := CASE
        WHEN _lower.card_id = _card_id THEN _lower.position
        WHEN _upper.card_id = _card_id THEN _upper.position
        WHEN _upper.id IS NULL THEN coalesce(_lower.position, 0) + _gap
        WHEN _lower.id IS NULL THEN _upper.position - _gap
        WHEN _upper.position - _lower.position > 1 THEN _lower.position + (_upper.position - _lower.position) / 2
    END;
    IF abs(_position) < _bound THEN
        RETURN _position;
    END IF;
    RETURN make_room(_column_id, _card_id, coalesce(_lower.position, -_bound), coalesce(_lower.card_id, 0));
END $$;
