-- Raises the version of a card, note or canvas whose content changed, and keeps the one
-- it replaces. Because a trigger does it, an edit typed in psql is merged with open
-- editors like any other, instead of being overwritten by them.
CREATE OR REPLACE FUNCTION keep_revision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    CASE TG_TABLE_NAME
    WHEN 'cards' THEN
        INSERT INTO revisions (card_id, version, title, body, saved_by, saved_by_name, saved_at)
        VALUES (OLD.id, OLD.version, OLD.title, OLD.description, OLD.saved_by, OLD.saved_by_name, coalesce(OLD.saved_at, OLD.created_at));
    WHEN 'notes' THEN
        INSERT INTO revisions (note_id, version, title, body, saved_by, saved_by_name, saved_at)
        VALUES (OLD.id, OLD.version, OLD.title, OLD.body, OLD.saved_by, OLD.saved_by_name, OLD.saved_at);
    WHEN 'canvases' THEN
        INSERT INTO revisions (canvas_id, version, title, body, saved_by, saved_by_name, saved_at)
        VALUES (OLD.id, OLD.version, OLD.title, OLD.scene::text, OLD.saved_by, OLD.saved_by_name, OLD.saved_at);
    END CASE;

    NEW.version := OLD.version + 1;
    NEW.saved_by := current_actor();
    NEW.saved_by_name := current_automation();
    NEW.saved_at := clock_timestamp();
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER keep_revision BEFORE UPDATE OF title, description ON cards
    FOR EACH ROW WHEN ((OLD.title, OLD.description) <> (NEW.title, NEW.description)) EXECUTE FUNCTION keep_revision();
CREATE OR REPLACE TRIGGER keep_revision BEFORE UPDATE OF title, body ON notes
    FOR EACH ROW WHEN ((OLD.title, OLD.body) <> (NEW.title, NEW.body)) EXECUTE FUNCTION keep_revision();
CREATE OR REPLACE TRIGGER keep_revision BEFORE UPDATE OF title, scene ON canvases
    FOR EACH ROW WHEN ((OLD.title, OLD.scene) <> (NEW.title, NEW.scene)) EXECUTE FUNCTION keep_revision();

-- Keeps text that a save of a card or a note did not choose. Call it after that save, with the version that
-- the save found. The text becomes the next version, and the save's result the one after, even if the
-- save changed nothing. Null takes the title or the body from the version found.
CREATE OR REPLACE FUNCTION set_text_aside(_actor bigint, _kind text, _id bigint, _replaced bigint, _title text, _body text)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card_id bigint := CASE _kind WHEN 'card' THEN _id END;
    _note_id bigint := CASE _kind WHEN 'note' THEN _id END;
    _old     record;
BEGIN
    CASE _kind
    WHEN 'card' THEN PERFORM authorize_card(_actor, _id, 'editor');
    WHEN 'note' THEN PERFORM authorize_note(_actor, _id, 'editor');
    END CASE;
    SELECT * INTO STRICT _old FROM all_revisions WHERE kind = _kind AND subject_id = _id AND version = _replaced;
    _title := coalesce(_title, _old.title);
    _body := coalesce(_body, _old.body);
    IF EXISTS (SELECT FROM all_revisions
               WHERE kind = _kind AND subject_id = _id AND version >= _replaced - 1 AND (title, body) = (_title, _body)) THEN
        RETURN; -- it is kept already, perhaps by an earlier try of this save
    END IF;

    INSERT INTO revisions (card_id, note_id, version, title, body, saved_by, saved_by_name, saved_at)
    VALUES (_card_id, _note_id, _replaced, _old.title, _old.body, _old.saved_by, _old.saved_by_name, _old.saved_at)
    ON CONFLICT DO NOTHING; -- keep_revision has it, if the save changed anything
    INSERT INTO revisions (card_id, note_id, version, title, body, saved_by, saved_at, set_aside)
    VALUES (_card_id, _note_id, _replaced + 1, _title, _body, _actor, clock_timestamp(), true);

    IF _kind = 'card' THEN
        UPDATE cards SET (version, saved_by, saved_by_name, saved_at) = (_replaced + 2, _actor, NULL, clock_timestamp()) WHERE id = _id;
    ELSE
        UPDATE notes SET (version, saved_by, saved_by_name, saved_at) = (_replaced + 2, _actor, NULL, clock_timestamp()) WHERE id = _id;
    END IF;
END $$;
