-- Last write wins: a move names a neighbour, needs no version, and raises none.
CREATE OR REPLACE FUNCTION move_card(
    _actor bigint, _card_id bigint, _column_id bigint, _before_id bigint DEFAULT NULL, _after_id bigint DEFAULT NULL
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _from_board bigint := authorize_card(_actor, _card_id, 'editor');
    _to_board   bigint := authorize_column(_actor, _column_id, 'editor');
    _position   bigint := find_position(_column_id, _card_id, _before_id, _after_id);
    _current    memberships;
    _now        timestamptz;
BEGIN
    -- By card and never by id: all boards' new rows share the last page of that index, and reading it would make them conflict.
    SELECT * INTO STRICT _current FROM memberships WHERE card_id = _card_id AND left_at IS NULL;

    IF _current.column_id = _column_id THEN
        IF _current.position <> _position THEN
            UPDATE memberships SET position = _position WHERE card_id = _card_id AND left_at IS NULL;
        END IF;
        RETURN;
    END IF;

    _now := greatest(clock_timestamp(), _current.entered_at);
    UPDATE memberships SET left_at = _now WHERE card_id = _card_id AND left_at IS NULL;
    IF _to_board <> _from_board THEN
        PERFORM change_card_board(_card_id, _to_board);
    END IF;
    INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, moved_by)
    VALUES (_to_board, _column_id, _card_id, _position, _now, _actor);
END $$;

-- The card takes a new number, leaves its labels and notes, and keeps only the assignees who are members there too.
CREATE OR REPLACE FUNCTION change_card_board(_card_id bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM card_labels WHERE card_id = _card_id;
    DELETE FROM card_notes WHERE card_id = _card_id;
    DELETE FROM card_assignees a
    WHERE a.card_id = _card_id AND NOT EXISTS (SELECT FROM members WHERE board_id = _board_id AND user_id = a.user_id);

    -- One statement, so that the assignees' keys are checked with the card already moved.
    WITH assignees AS (UPDATE card_assignees SET board_id = _board_id WHERE card_id = _card_id)
    UPDATE cards SET board_id = _board_id, number = next_card_number(_board_id) WHERE id = _card_id;
END $$;
