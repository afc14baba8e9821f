-- Notes and canvases change one at a time, so these are row triggers.
CREATE OR REPLACE FUNCTION announce_document() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'card_notes' THEN
        PERFORM announce(coalesce(NEW.board_id, OLD.board_id), ARRAY[coalesce(NEW.note_id, OLD.note_id)], 'notes');
    ELSE
        PERFORM announce(coalesce(NEW.board_id, OLD.board_id), ARRAY[coalesce(NEW.id, OLD.id)], TG_TABLE_NAME);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON notes
    FOR EACH ROW EXECUTE FUNCTION announce_document();
CREATE OR REPLACE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON card_notes
    FOR EACH ROW EXECUTE FUNCTION announce_document();
CREATE OR REPLACE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON canvases
    FOR EACH ROW EXECUTE FUNCTION announce_document();
