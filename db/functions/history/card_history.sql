CREATE OR REPLACE FUNCTION record_card_changes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF importing() THEN
        RETURN NULL;
    END IF;
    INSERT INTO card_changes (card_id, board_id, field, old_value, new_value, changed_by)
    SELECT NEW.id, NEW.board_id, field, old_value, new_value, current_actor()
    FROM (VALUES
        ('title', OLD.title, NEW.title),
        ('due_date', to_char(OLD.due_date, 'YYYY-MM-DD'), to_char(NEW.due_date, 'YYYY-MM-DD')),
        ('estimate', trim_scale(OLD.estimate)::text, trim_scale(NEW.estimate)::text),
        ('blocked', OLD.blocked::text, NEW.blocked::text),
        ('blocked_reason', nullif(OLD.blocked_reason, ''), nullif(NEW.blocked_reason, '')),
        ('parent', OLD.parent_id::text, NEW.parent_id::text), -- ids, since a reader may not see the parent
        ('archived', (OLD.archived_at IS NOT NULL)::text, (NEW.archived_at IS NOT NULL)::text)
    ) AS change (field, old_value, new_value)
    WHERE old_value IS DISTINCT FROM new_value
    UNION ALL
    SELECT NEW.id, NEW.board_id, 'description', NULL, NULL, current_actor()
    WHERE NEW.version <> OLD.version AND NEW.description <> OLD.description;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER record_changes
    AFTER UPDATE OF title, description, due_date, estimate, blocked, blocked_reason, parent_id, archived_at ON cards
    FOR EACH ROW EXECUTE FUNCTION record_card_changes();

-- History keeps names, since a label may be renamed or deleted later. Nothing is
-- recorded when the label or the card itself is what was deleted.
CREATE OR REPLACE FUNCTION record_tag_changes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF importing() THEN
        RETURN NULL;
    END IF;
    INSERT INTO card_changes (card_id, board_id, field, old_value, new_value, changed_by)
    SELECT r.card_id, r.board_id, TG_ARGV[0],
           CASE TG_OP WHEN 'DELETE' THEN tag.name END, CASE TG_OP WHEN 'INSERT' THEN tag.name END, current_actor()
    FROM changed_rows r
    JOIN cards c ON c.id = r.card_id
    CROSS JOIN LATERAL (
        SELECT name FROM labels WHERE id = (to_jsonb(r) ->> 'label_id')::bigint
        UNION ALL
        SELECT name FROM users WHERE id = (to_jsonb(r) ->> 'user_id')::bigint
    ) tag;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER record_insert AFTER INSERT ON card_labels
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION record_tag_changes('label');
CREATE OR REPLACE TRIGGER record_delete AFTER DELETE ON card_labels
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION record_tag_changes('label');
CREATE OR REPLACE TRIGGER record_insert AFTER INSERT ON card_assignees
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION record_tag_changes('assignee');
CREATE OR REPLACE TRIGGER record_delete AFTER DELETE ON card_assignees
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION record_tag_changes('assignee');

-- An import sets this for its transaction: what it brings in did not happen just now.
CREATE OR REPLACE FUNCTION importing() RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT coalesce(current_setting('laneway.importing', true) = 'on', false)
$$;
