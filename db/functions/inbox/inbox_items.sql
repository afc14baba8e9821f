-- An item that comes from no event of the record, made by whoever is acting now.
CREATE OR REPLACE FUNCTION new_inbox_item(
    _user_id bigint, _board_id bigint, _kind text,
    _card_id bigint DEFAULT NULL, _note_id bigint DEFAULT NULL, _comment_id bigint DEFAULT NULL, _detail text DEFAULT ''
) RETURNS new_inbox_item LANGUAGE sql AS $$
    SELECT (_user_id, _board_id, _kind, _card_id, _note_id, _comment_id, _detail, 1,
            current_actor(), current_automation(), clock_timestamp(), NULL, NULL, false)::new_inbox_item
$$;

-- How many items a person may get at once before they become one.
CREATE OR REPLACE FUNCTION most_items_at_once() RETURNS integer LANGUAGE sql IMMUTABLE AS $$ SELECT 10 $$;

-- Where one command has the same news of many cards for a person, makes that one item about the board.
CREATE OR REPLACE FUNCTION merge_batches(_items new_inbox_item[]) RETURNS new_inbox_item[] LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN ARRAY(
        WITH items AS (
            SELECT i AS item, i.*,
                   comment_id IS NULL AND count(*) OVER (PARTITION BY user_id, board_id, kind, rev, command) > most_items_at_once() AS in_batch
            FROM unnest(_items) i
        )
        SELECT item FROM items WHERE NOT in_batch
        UNION ALL
        SELECT (user_id, board_id, kind, NULL, NULL, NULL, CASE WHEN min(detail) = max(detail) THEN min(detail) ELSE '' END, count(*),
                min(actor_id), min(actor_name), max(at), rev, command, bool_or(repeated))::new_inbox_item
        FROM items WHERE in_batch GROUP BY user_id, board_id, kind, rev, command);
END $$;

-- The one way into an inbox. It passes over people's own actions, and those who cannot see the board. A repeat,
-- such as another move of the card, takes the earlier item's place. Returns how many items it wrote.
CREATE OR REPLACE FUNCTION add_to_inboxes(_items new_inbox_item[]) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    _written integer := 0;
BEGIN
    IF cardinality(_items) > 0 THEN
        INSERT INTO inbox_items AS old (
            user_id, board_id, kind, card_id, note_id, comment_id, detail, card_count, actor_id, actor_name, created_at, repeated)
        SELECT user_id, board_id, kind, card_id, note_id, comment_id, detail, card_count, actor_id, actor_name, at, repeated
        FROM unnest(_items) i
        WHERE user_id IS DISTINCT FROM actor_id AND (SELECT true FROM board_access a WHERE (a.board_id, a.user_id) = (i.board_id, i.user_id))
        ORDER BY user_id, at -- a person's rows together, so that their marking as read seldom meets them half locked
        ON CONFLICT (user_id, subject, topic) WHERE topic IS NOT NULL DO UPDATE SET
            id = DEFAULT, read_at = NULL, mailed_at = NULL, expires_at = DEFAULT, repeated = excluded.repeated OR old.read_at IS NULL,
            (board_id, kind, detail, actor_id, actor_name, created_at)
                = (excluded.board_id, excluded.kind, excluded.detail, excluded.actor_id, excluded.actor_name, excluded.created_at),
            card_count = excluded.card_count + CASE WHEN old.kind = 'changes' AND old.read_at IS NULL THEN old.card_count ELSE 0 END
        WHERE old.comment_id IS NULL OR old.kind = 'comment'; -- a comment mentions each person once
        GET DIAGNOSTICS _written = ROW_COUNT;
    END IF;
    RETURN _written;
END $$;

CREATE OR REPLACE FUNCTION signal_inboxes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('inboxes', ARRAY(SELECT DISTINCT user_id FROM changed_rows));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_insert AFTER INSERT ON inbox_items
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION signal_inboxes();
CREATE OR REPLACE TRIGGER signal_update AFTER UPDATE ON inbox_items
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION signal_inboxes();
CREATE OR REPLACE TRIGGER signal_delete AFTER DELETE ON inbox_items
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION signal_inboxes();

-- An item shows how its comment begins now, so its owner is told of an edit.
CREATE OR REPLACE FUNCTION signal_inboxes_of_comments() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('inboxes', ARRAY(SELECT DISTINCT i.user_id FROM changed_rows c JOIN inbox_items i ON i.comment_id = c.id));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_update AFTER UPDATE ON comments
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION signal_inboxes_of_comments();
