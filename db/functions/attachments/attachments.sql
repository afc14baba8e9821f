-- For a new file on a card or a note, of which one is null. Returns the board.
CREATE OR REPLACE FUNCTION authorize_attaching(_actor bigint, _card_id bigint, _note_id bigint, _for_comment boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := CASE
        WHEN _card_id IS NULL THEN authorize_note(_actor, _note_id, 'editor')
        WHEN _for_comment THEN authorize_card(_actor, _card_id, 'commenter')
        ELSE authorize_card(_actor, _card_id, 'editor')
    END;
BEGIN
    PERFORM require_room_in_list(_card_id, _note_id);
    RETURN _board_id;
END $$;

-- Attachments are listed whole, without paging, so they have a ceiling.
CREATE OR REPLACE FUNCTION require_room_in_list(_card_id bigint, _note_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT count(*) FROM attachments WHERE (card_id = _card_id OR note_id = _note_id) AND removed_at IS NULL) >= 500 THEN
        RAISE 'A card or a note can have at most 500 files.' USING ERRCODE = 'LW009';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION add_attachment(
    _actor bigint, _card_id bigint, _note_id bigint, _for_comment boolean,
    _file_id bigint, _name text, _media_type text, _width integer, _height integer
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_attaching(_actor, _card_id, _note_id, _for_comment);
    _id       bigint;
BEGIN
    INSERT INTO attachments (board_id, card_id, note_id, file_id, name, media_type, size, width, height, created_by, drafted_at)
    VALUES (_board_id, _card_id, _note_id, _file_id, _name, _media_type, (SELECT size FROM files WHERE id = _file_id), _width, _height,
            _actor, CASE WHEN _for_comment THEN clock_timestamp() END)
    RETURNING id INTO _id;
    RETURN _id;
END $$;

-- A card's or a note's own files are for editors to change. A comment's are for its author, and the board's owners.
CREATE OR REPLACE FUNCTION authorize_attachment(_actor bigint, _id bigint, _even_if_removed boolean DEFAULT false)
RETURNS attachments LANGUAGE plpgsql AS $$
DECLARE
    _attachment attachments;
    _needs      board_role;
BEGIN
    SELECT * INTO _attachment FROM attachments
    WHERE id = _id AND taken_card_id IS NULL AND (drafted_at IS NULL OR created_by = _actor) AND (removed_at IS NULL OR _even_if_removed);
    _needs := CASE
        WHEN _attachment.comment_id IS NULL AND _attachment.drafted_at IS NULL THEN 'editor'
        WHEN _attachment.created_by = _actor THEN 'commenter'
        ELSE 'owner'
    END;
    PERFORM authorize(_actor, _attachment.board_id, _needs, 'attachment');
    -- These refuse what is archived.
    IF _attachment.card_id IS NULL THEN
        PERFORM authorize_note(_actor, _attachment.note_id, _needs);
    ELSE
        PERFORM authorize_card(_actor, _attachment.card_id, _needs);
    END IF;
    RETURN _attachment;
END $$;

CREATE OR REPLACE FUNCTION rename_attachment(_actor bigint, _id bigint, _name text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_attachment(_actor, _id);
    UPDATE attachments SET name = _name WHERE id = _id AND name <> _name;
END $$;

-- Removing and restoring are both safe to repeat.
CREATE OR REPLACE FUNCTION set_attachment_removed(_actor bigint, _id bigint, _removed boolean) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _attachment attachments := authorize_attachment(_actor, _id, _even_if_removed => true);
BEGIN
    IF _removed = (_attachment.removed_at IS NOT NULL) THEN
        RETURN;
    ELSIF NOT _removed THEN
        PERFORM require_room_in_list(_attachment.card_id, _attachment.note_id);
    END IF;
    UPDATE attachments SET removed_at = CASE WHEN _removed THEN clock_timestamp() END WHERE id = _id;
END $$;

-- Null leaves the card without a cover.
CREATE OR REPLACE FUNCTION set_cover(_actor bigint, _card_id bigint, _attachment_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'editor');
    IF _attachment_id IS NOT NULL AND NOT EXISTS (SELECT FROM attachments WHERE id = _attachment_id AND card_id = _card_id AND shown) THEN
        RAISE 'The card has no such attachment.' USING ERRCODE = 'LW001';
    END IF;
    UPDATE attachments SET is_cover = (id = _attachment_id) IS TRUE
    WHERE card_id = _card_id AND is_cover <> ((id = _attachment_id) IS TRUE);
END $$;
