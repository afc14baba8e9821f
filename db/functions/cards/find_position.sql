-- Where a card goes when dropped before or after an anchor, or at the end with neither.
-- A card that is already there gets the position it has. _card_id is null for a new card.
CREATE OR REPLACE FUNCTION find_position(_column_id bigint, _card_id bigint, _before_id bigint, _after_id bigint)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _gap record;
BEGIN
    IF _before_id IS NOT NULL AND _after_id IS NOT NULL THEN
        RAISE 'Give before_id or after_id, not both.' USING ERRCODE = 'LW003';
    END IF;
    SELECT * INTO _gap FROM find_gap(_column_id, _card_id, _before_id, _after_id);
    IF NOT FOUND THEN
        RAISE 'The card to drop beside is not in that column.' USING ERRCODE = 'LW006';
    END IF;
    RETURN coalesce(_gap.own_position, position_between(_gap.lower_position, _gap.upper_position),
        make_room(_column_id, _card_id, coalesce(_gap.lower_position, -position_bound()), coalesce(_gap.lower_id, 0)));
END $$;

-- The position for the _nth of _count cards that go between two others, either of which may be missing. Null if there is no room.
CREATE OR REPLACE FUNCTION position_between(_lower bigint, _upper bigint, _nth bigint DEFAULT 1, _count bigint DEFAULT 1)
RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE
        WHEN _upper IS NULL THEN
            CASE WHEN coalesce(_lower, 0) + _count * position_gap() < position_bound() THEN coalesce(_lower, 0) + _nth * position_gap() END
        WHEN _lower IS NULL THEN
            CASE WHEN _upper - _count * position_gap() > -position_bound() THEN _upper - (_count + 1 - _nth) * position_gap() END
        WHEN _upper - _lower > _count THEN _lower + (_upper - _lower) / (_count + 1) * _nth
    END
$$;

-- The cards around a drop, if any, and the card's own position if it is one of them.
-- There is no row if the anchor is not in the column.
CREATE OR REPLACE FUNCTION find_gap(_column_id bigint, _card_id bigint, _before_id bigint, _after_id bigint)
RETURNS TABLE (lower_id bigint, lower_position bigint, upper_id bigint, upper_position bigint, own_position bigint) LANGUAGE sql STABLE AS $$
    SELECT *, CASE _card_id WHEN lower_id THEN lower_position WHEN upper_id THEN upper_position END
    FROM (
        SELECT CASE WHEN _after_id IS NULL THEN above.card_id ELSE anchor.card_id END AS lower_id,
               CASE WHEN _after_id IS NULL THEN above.position ELSE anchor.position END AS lower_position,
               CASE WHEN _after_id IS NULL THEN anchor.card_id ELSE below.card_id END AS upper_id,
               CASE WHEN _after_id IS NULL THEN anchor.position ELSE below.position END AS upper_position
        FROM (SELECT) AS one
        LEFT JOIN live_membership(coalesce(_before_id, _after_id)) anchor ON true
        LEFT JOIN LATERAL (
            SELECT card_id, position FROM memberships m
            WHERE _after_id IS NULL AND column_id = _column_id AND left_at IS NULL
              AND (m.position, card_id) < (coalesce(anchor.position, position_bound()), coalesce(anchor.card_id, 0))
            ORDER BY m.position DESC, card_id DESC LIMIT 1
        ) above ON true
        LEFT JOIN LATERAL (
            SELECT card_id, position FROM memberships m
            WHERE _after_id IS NOT NULL AND column_id = _column_id AND left_at IS NULL AND (m.position, card_id) > (anchor.position, anchor.card_id)
            ORDER BY m.position, card_id LIMIT 1
        ) below ON true
        WHERE coalesce(_before_id, _after_id) IS NULL OR anchor.column_id = _column_id
        OFFSET 0
    ) neighbours
$$;

-- Looking from the newest spares stepping over old versions of the card's rows, which pile up beside an open transaction.
CREATE OR REPLACE FUNCTION live_membership(_card_id bigint)
RETURNS TABLE (row_id tid, card_id bigint, column_id bigint, "position" bigint) LANGUAGE sql STABLE AS $$
    SELECT ctid, card_id, column_id, position::bigint
    FROM (SELECT ctid, * FROM memberships m WHERE m.card_id = _card_id ORDER BY left_at DESC, id DESC LIMIT 1) latest WHERE left_at IS NULL
$$;

CREATE OR REPLACE FUNCTION position_gap() RETURNS bigint LANGUAGE sql IMMUTABLE AS $$ SELECT 1::bigint << 20 $$;

-- JavaScript holds whole numbers exactly up to this.
CREATE OR REPLACE FUNCTION position_bound() RETURNS bigint LANGUAGE sql IMMUTABLE AS $$ SELECT 1::bigint << 53 $$;
