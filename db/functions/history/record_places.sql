-- A move to another column is its new membership, so that row gets its place in the record.
-- An import gives its own.
CREATE OR REPLACE FUNCTION record_membership() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.rev := announce(NEW.board_id, ARRAY[NEW.card_id]);
    NEW.command := current_command();
    NEW.updated_at := date_trunc('milliseconds', NEW.entered_at);
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER record_insert BEFORE INSERT ON memberships
    FOR EACH ROW WHEN (NEW.command IS NULL) EXECUTE FUNCTION record_membership();

-- Reordering overwrites a position, so it needs a row of its own. The end of a membership is only announced.
CREATE OR REPLACE FUNCTION record_membership_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _rev bigint;
BEGIN
    IF NEW.left_at IS NULL AND (OLD.column_id <> NEW.column_id OR OLD.position <> NEW.position) THEN
        PERFORM record_changes(ARRAY[new_change(
            NEW.board_id, NEW.card_id, CASE WHEN NEW.respacings = OLD.respacings THEN 'position' ELSE 'spacing' END,
            OLD.position::text, NEW.position::text, OLD.column_id, NEW.column_id)]);
    ELSE
        _rev := announce(OLD.board_id, ARRAY[OLD.card_id]); -- PERFORM would start an executor
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER record_update AFTER UPDATE OF board_id, column_id, card_id, position, entered_at, left_at OR DELETE ON memberships
    FOR EACH ROW EXECUTE FUNCTION record_membership_change();

-- The column that the card was in before this membership, on any board.
CREATE OR REPLACE FUNCTION previous_column(m memberships) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT column_id FROM memberships
        WHERE card_id = m.card_id AND (left_at, id) < (coalesce(m.left_at, 'infinity'), m.id)
        ORDER BY left_at DESC, id DESC LIMIT 1);
END $$;
