-- Returns the last of them.
CREATE OR REPLACE FUNCTION take_card_numbers(_board_id bigint, _count integer) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _last bigint;
BEGIN
    UPDATE boards SET last_card_number = last_card_number + _count WHERE id = _board_id RETURNING last_card_number INTO _last;
    RETURN _last;
END $$;

CREATE OR REPLACE FUNCTION next_card_number(_board_id bigint) RETURNS bigint LANGUAGE sql AS $$
    SELECT take_card_numbers(_board_id, 1)
$$;
