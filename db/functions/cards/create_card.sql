CREATE OR REPLACE FUNCTION create_card(
    _actor bigint, _column_id bigint, _title text, _description text DEFAULT '',
    _before_id bigint DEFAULT NULL, _after_id bigint DEFAULT NULL
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_column(_actor, _column_id, 'editor');
    _position bigint := find_position(_column_id, NULL, _before_id, _after_id);
    _card_id  bigint;
BEGIN
    INSERT INTO cards (board_id, number, title, description, saved_by, created_by)
    VALUES (_board_id, next_card_number(_board_id), _title, _description, _actor, _actor)
    RETURNING id INTO _card_id;

    INSERT INTO memberships (board_id, column_id, card_id, position, moved_by)
    VALUES (_board_id, _column_id, _card_id, _position, _actor);
    RETURN _card_id;
END $$;

CREATE OR REPLACE FUNCTION next_card_number(_board_id bigint) RETURNS bigint LANGUAGE sql AS $$
    UPDATE boards SET last_card_number = last_card_number + 1 WHERE id = _board_id RETURNING last_card_number
$$;
