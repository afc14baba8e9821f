-- The reminder that a due date calls for today, if any. A day that was missed is not made up for.
CREATE OR REPLACE FUNCTION reminder_kind(_due_date date, _time_zone text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE _due_date - (now() AT TIME ZONE _time_zone)::date WHEN 0 THEN 'due_today' WHEN 1 THEN 'due_tomorrow' END
$$;

-- Gives each assignee the reminders that they have not had. It looks only at cards due within days, which covers every time zone.
CREATE OR REPLACE FUNCTION remind_assignees() RETURNS void LANGUAGE plpgsql SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
    _items new_inbox_item[];
BEGIN
    WITH near AS MATERIALIZED (
        SELECT id, board_id, due_date,
               (SELECT reminder_kind(c.due_date, time_zone) FROM boards WHERE id = c.board_id AND archived_at IS NULL) AS kind
        FROM cards c WHERE archived_at IS NULL AND due_date BETWEEN today_in('UTC') - 1 AND today_in('UTC') + 2
    ), given AS (
        INSERT INTO reminders (card_id, user_id, kind, due_date)
        SELECT c.id, assignee.id, c.kind, c.due_date
        FROM near c, unnest(ARRAY(SELECT user_id FROM card_assignees WHERE card_id = c.id)) AS assignee (id)
        WHERE c.kind IS NOT NULL AND (
            SELECT col.kind IN ('todo', 'doing') AND col.archived_at IS NULL
            FROM memberships m JOIN columns col ON col.id = m.column_id WHERE m.card_id = c.id AND m.left_at IS NULL)
        ORDER BY 1, 2
        ON CONFLICT DO NOTHING
        RETURNING *
    )
    SELECT array_agg(new_inbox_item(user_id, (SELECT board_id FROM cards WHERE id = card_id), kind, card_id, _detail => due_date::text))
    INTO _items FROM given;
    PERFORM add_to_inboxes(merge_batches(_items));
END $$;

-- A new date is reminded of afresh, and what was said of the old one is no longer true. Nothing was said of a distant one.
CREATE OR REPLACE FUNCTION reset_reminders() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM reminders WHERE card_id = NEW.id AND due_date = OLD.due_date;
    DELETE FROM inbox_items WHERE card_id = NEW.id AND kind IN ('due_tomorrow', 'due_today');
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER reset_reminders AFTER UPDATE OF due_date ON cards
    FOR EACH ROW WHEN (OLD.due_date <= current_date + 3 AND OLD.due_date IS DISTINCT FROM NEW.due_date) EXECUTE FUNCTION reset_reminders();

-- An import is not news, so the reminders that it would cause at once count as given.
CREATE OR REPLACE FUNCTION skip_imported_reminders() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO reminders (card_id, user_id, kind, due_date)
    SELECT a.card_id, a.user_id, due.kind, c.due_date
    FROM new_rows a JOIN cards c ON c.id = a.card_id JOIN boards b ON b.id = a.board_id, reminder_kind(c.due_date, b.time_zone) AS due (kind)
    WHERE due.kind IS NOT NULL
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER skip_reminders AFTER INSERT ON card_assignees
    REFERENCING NEW TABLE AS new_rows WHEN (importing()) EXECUTE FUNCTION skip_imported_reminders();
