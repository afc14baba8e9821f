-- Returns the note's board.
CREATE OR REPLACE FUNCTION authorize_note(
    _actor bigint, _note_id bigint, _needs board_role, _even_if_archived boolean DEFAULT false
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _archived boolean;
BEGIN
    SELECT board_id, archived_at IS NOT NULL INTO _board_id, _archived FROM notes WHERE id = _note_id;
    RETURN authorize_item(_actor, _board_id, _needs, 'note', _archived AND NOT _even_if_archived);
END $$;

CREATE OR REPLACE FUNCTION create_note(_actor bigint, _board_id bigint, _title text, _body text DEFAULT '')
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _note_id bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    INSERT INTO notes (board_id, title, body, saved_by) VALUES (_board_id, _title, _body, _actor) RETURNING id INTO _note_id;
    RETURN _note_id;
END $$;

-- Null leaves the title or the body alone. Returns false if the note is not at _version.
CREATE OR REPLACE FUNCTION save_note(_actor bigint, _note_id bigint, _version bigint, _title text, _body text)
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_note(_actor, _note_id, 'editor');
    UPDATE notes SET title = coalesce(_title, title), body = coalesce(_body, body) WHERE id = _note_id AND version = _version;
    RETURN FOUND;
END $$;

-- A foreign key refuses a card from another board.
CREATE OR REPLACE FUNCTION set_note_linked(_actor bigint, _note_id bigint, _card_id bigint, _linked boolean)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_note(_actor, _note_id, 'editor');
BEGIN
    IF _linked THEN
        INSERT INTO card_notes (board_id, card_id, note_id) VALUES (_board_id, _card_id, _note_id) ON CONFLICT DO NOTHING;
    ELSE
        DELETE FROM card_notes WHERE card_id = _card_id AND note_id = _note_id;
    END IF;
END $$;

CREATE OR REPLACE FUNCTION set_note_archived(_actor bigint, _note_id bigint, _archived boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_note(_actor, _note_id, 'editor', _even_if_archived => true);
    UPDATE notes SET archived_at = CASE WHEN _archived THEN clock_timestamp() END
    WHERE id = _note_id AND (archived_at IS NOT NULL) <> _archived;
END $$;

CREATE OR REPLACE FUNCTION delete_note(_actor bigint, _note_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_note(_actor, _note_id, 'owner', _even_if_archived => true);
    DELETE FROM notes WHERE id = _note_id AND archived_at IS NOT NULL;
    IF NOT FOUND THEN
        RAISE 'Archive the note before deleting it.' USING ERRCODE = 'LW005';
    END IF;
END $$;
