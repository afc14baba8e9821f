-- A reader that works after the commit follows a board's record with a cursor. Revisions have no holes
-- and follow commit order, so nothing can appear behind one.

-- Moves a cursor past its next commands, up to a revision, and returns them: one place for each card that each changed.
-- The caller does its work in the same transaction, so each is handled exactly once, whatever dies.
-- Returns null if there is no revision to read, or another transaction is reading.
CREATE OR REPLACE FUNCTION advance_cursor(_cursor_id bigint, _last_rev bigint, _most integer) RETURNS record_place[] LANGUAGE plpgsql AS $$
DECLARE
    _cursor record_cursors;
    _places record_place[];
    _end    record_place;
BEGIN
    SELECT * INTO _cursor FROM record_cursors WHERE id = _cursor_id AND rev <= _last_rev FOR NO KEY UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    _places := ARRAY(
        SELECT (rev, command, card_id)::record_place
        FROM commands_after(_cursor.board_id, _cursor.rev, _cursor.command, _cursor.card_id, _last_rev, _most));
    _end := coalesce(_places[_most], (_last_rev + 1, 0, 0)::record_place);
    UPDATE record_cursors SET (rev, command, card_id) = (_end.rev, _end.command, _end.card_id) WHERE id = _cursor_id;
    RETURN _places;
END $$;

-- Gives back the places from this one on, which advance_cursor has just returned.
CREATE OR REPLACE FUNCTION rewind_cursor(_cursor_id bigint, _place record_place) RETURNS void LANGUAGE sql AS $$
    UPDATE record_cursors SET (rev, command, card_id) = (_place.rev, _place.command, _place.card_id - 1) WHERE id = _cursor_id
$$;

-- Finds the work of a reader that writers do nothing to wake.
CREATE OR REPLACE FUNCTION cursors_behind(_reader text) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    SELECT c.id FROM record_cursors c JOIN boards b ON b.id = c.board_id
    WHERE c.reader = _reader AND c.rev <= b.rev AND (c.resume_at > now()) IS NOT TRUE
$$;

-- Revision 0 is what an import brings, which nobody is told of.
CREATE OR REPLACE FUNCTION start_board_cursors() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO record_cursors (reader, board_id, rev) VALUES ('inbox', NEW.id, 1);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER start_cursors AFTER INSERT ON boards FOR EACH ROW EXECUTE FUNCTION start_board_cursors();
