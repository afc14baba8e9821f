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
    NEW.saved_by_name := NULL;
    NEW.saved_at := clock_timestamp();
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER keep_revision BEFORE UPDATE OF title, description ON cards
    FOR EACH ROW WHEN ((OLD.title, OLD.description) <> (NEW.title, NEW.description)) EXECUTE FUNCTION keep_revision();
CREATE OR REPLACE TRIGGER keep_revision BEFORE UPDATE OF title, body ON notes
    FOR EACH ROW WHEN ((OLD.title, OLD.body) <> (NEW.title, NEW.body)) EXECUTE FUNCTION keep_revision();
CREATE OR REPLACE TRIGGER keep_revision BEFORE UPDATE OF title, scene ON canvases
    FOR EACH ROW WHEN ((OLD.title, OLD.scene) <> (NEW.title, NEW.scene)) EXECUTE FUNCTION keep_revision();
