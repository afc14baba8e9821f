-- A move to another column is its new membership, so that row gets its place in the record.
-- An import gives its own.
CREATE OR REPLACE FUNCTION record_membership() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.rev := announce(NEW.board_id, ARRAY[NEW.card_id]);
    NEW.command := command_for(NEW.card_id);
    NEW.updated_at := date_trunc('milliseconds', NEW.entered_at);
    IF current_automation() IS NOT NULL THEN
        NEW.moved_by := NULL;
        NEW.moved_by_name := current_automation();
    ELSIF current_token(NEW.moved_by) IS NOT NULL THEN
        NEW.moved_by_name := current_token(NEW.moved_by);
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER record_insert BEFORE INSERT ON memberships
    FOR EACH ROW WHEN (NEW.command IS NULL) EXECUTE FUNCTION record_membership();

-- Reordering overwrites a position, so it needs a row of its own. The join is a full one, as in record_card_updates.
CREATE OR REPLACE FUNCTION record_positions() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _changes new_change[];
BEGIN
    SELECT array_agg(new_change(n.board_id, n.card_id, CASE WHEN n.respacings = o.respacings THEN 'position' ELSE 'spacing' END,
                                o.position::text, n.position::text, o.column_id, n.column_id))
    INTO _changes FROM old_rows o FULL JOIN new_rows n USING (id)
    WHERE n.left_at IS NULL AND (o.column_id, o.position) IS DISTINCT FROM (n.column_id, n.position);
    IF _changes IS NOT NULL THEN
        PERFORM record_changes(_changes);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER record_positions AFTER UPDATE ON memberships
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION record_positions();

-- The column that the card was in before this membership, on any board.
CREATE OR REPLACE FUNCTION previous_column(m memberships) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT column_id FROM memberships
        WHERE card_id = m.card_id AND (left_at, id) < (coalesce(m.left_at, 'infinity'), m.id)
        ORDER BY left_at DESC, id DESC LIMIT 1);
END $$;
