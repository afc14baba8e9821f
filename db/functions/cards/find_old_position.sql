-- Where a card goes to be back where it was: at _position, between _above_id and _below_id. Neither is
-- enough alone, since make_room changes positions, and neighbours leave or are moved along the column.
CREATE OR REPLACE FUNCTION find_old_position(_column_id bigint, _card_id bigint, _position bigint, _above_id bigint, _below_id bigint)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _above memberships;
    _below memberships;
BEGIN
    IF card_above(_column_id, _position, _card_id) = _above_id OR card_below(_column_id, _position, _card_id) = _below_id THEN
        RETURN _position;
    END IF;

    SELECT * INTO _above FROM memberships WHERE card_id = _above_id AND left_at IS NULL AND column_id = _column_id;
    SELECT * INTO _below FROM memberships WHERE card_id = _below_id AND left_at IS NULL AND column_id = _column_id;

    -- A neighbour is followed if the other has left, or if the two are still together.
    IF _above.id IS NOT NULL AND (_below_id IS NOT NULL AND _below.id IS NULL
        OR card_below(_column_id, _above.position, _above_id, _except => _card_id) IS NOT DISTINCT FROM _below_id) THEN
        RETURN find_position(_column_id, _card_id, NULL, _above_id);
    ELSIF _below.id IS NOT NULL AND (_above_id IS NOT NULL AND _above.id IS NULL
        OR card_above(_column_id, _below.position, _below_id, _except => _card_id) IS NOT DISTINCT FROM _above_id) THEN
        RETURN find_position(_column_id, _card_id, _below_id, NULL);
    END IF;
    RETURN _position;
END $$;

-- The nearest other card above where this one would stand at _position.
CREATE OR REPLACE FUNCTION card_above(_column_id bigint, _position bigint, _card_id bigint, _except bigint DEFAULT 0)
RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT card_id FROM memberships
        WHERE column_id = _column_id AND left_at IS NULL AND (position, card_id) < (_position, _card_id) AND card_id NOT IN (_card_id, _except)
        ORDER BY position DESC, card_id DESC LIMIT 1);
END $$;

CREATE OR REPLACE FUNCTION card_below(_column_id bigint, _position bigint, _card_id bigint, _except bigint DEFAULT 0)
RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT card_id FROM memberships
        WHERE column_id = _column_id AND left_at IS NULL AND (position, card_id) > (_position, _card_id) AND card_id NOT IN (_card_id, _except)
        ORDER BY position, card_id LIMIT 1);
END $$;
