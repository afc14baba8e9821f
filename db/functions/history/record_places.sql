-- A move to another column is its new membership, so that row gets its place in the record.
-- An import gives its own.
CREATE OR REPLACE FUNCTION record_membership() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.rev := announce(NEW.board_id, ARRAY[NEW.card_id]);
    NEW.command := current_command();
    NEW.updated_at := date_trunc('milliseconds', NEW.entered_at);
    IF current_automation() IS NOT NULL THEN
        NEW.moved_by := NULL;
        NEW.moved_by_name := current_automation();
    ELSIF current_token() IS NOT NULL THEN
        NEW.moved_by_name := current_token();
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER record_insert BEFORE INSERT ON memberships
    FOR EACH ROW WHEN (NEW.command IS NULL) EXECUTE FUNCTION record_membership();

-- Reordering overwrites a position, so it needs a row of its own.
CREATE OR REPLACE FUNCTION record_position() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.left_at IS NULL AND (OLD.column_id <> NEW.column_id OR OLD.position <> NEW.position) THEN
        PERFORM record_changes(ARRAY[new_change(
            NEW.board_id, NEW.card_id, CASE WHEN NEW.respacings = OLD.respacings THEN 'position' ELSE 'spacing' END,
            OLD.position::text, NEW.position::text, OLD.column_id, NEW.column_id)]);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER record_position AFTER UPDATE OF column_id, position ON memberships FOR EACH ROW EXECUTE FUNCTION record_position();

-- The column that the card was in before this membership, on any board.
CREATE OR REPLACE FUNCTION previous_column(m memberships) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT column_id FROM memberships
        WHERE card_id = m.card_id AND (left_at, id) < (coalesce(m.left_at, 'infinity'), m.id)
        ORDER BY left_at DESC, id DESC LIMIT 1);
END $$;
