-- Last write wins: a move names a neighbour, needs no version, and raises none.
-- _position is for an undo, which has found the place already.
CREATE OR REPLACE FUNCTION move_card(
    _actor bigint, _card_id bigint, _column_id bigint, _before_id bigint DEFAULT NULL, _after_id bigint DEFAULT NULL,
    _position bigint DEFAULT NULL
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _from_board bigint := authorize_card(_actor, _card_id, 'editor');
    _to_board   bigint;
    _now        timestamptz;
BEGIN
    SELECT board_id INTO _to_board FROM columns WHERE id = _column_id AND archived_at IS NULL;
    IF _to_board IS DISTINCT FROM _from_board THEN
        _to_board := authorize_column(_actor, _column_id, 'editor');
    END IF;
    _position := coalesce(_position, find_position(_column_id, _card_id, _before_id, _after_id));

    -- By card and never by id: all boards' new rows share the last page of that index, and reading it would make them conflict.
    UPDATE memberships SET
        position = CASE WHEN column_id = _column_id THEN _position ELSE position END,
        left_at  = CASE WHEN column_id <> _column_id THEN greatest(clock_timestamp(), entered_at) END
    WHERE card_id = _card_id AND left_at IS NULL AND (column_id, position) <> (_column_id, _position)
    RETURNING left_at INTO _now;
    IF _now IS NULL THEN
        RETURN; -- it stays in its column
    END IF;

    IF _to_board <> _from_board THEN
        PERFORM change_card_board(_card_id, _to_board);
    END IF;
    INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, moved_by)
    VALUES (_to_board, _column_id, _card_id, _position, _now, _actor);
END $$;
