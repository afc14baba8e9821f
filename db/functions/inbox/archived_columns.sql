-- Archiving a column changes none of its cards, so the record has nothing to tell their watchers. A job does, since a column may be large.
CREATE OR REPLACE FUNCTION queue_column_news() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM enqueue_job('notify_of_column', jsonb_build_object(
        'column_id', NEW.id, 'archived', NEW.archived_at IS NOT NULL, 'actor_id', current_actor(), 'at', clock_timestamp()));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER notify AFTER UPDATE OF archived_at ON columns
    FOR EACH ROW WHEN ((OLD.archived_at IS NULL) <> (NEW.archived_at IS NULL) AND NOT importing()) EXECUTE FUNCTION queue_column_news();

-- Says nothing if it is no longer true. Cards are taken in parts as large as notify_watchers takes.
CREATE OR REPLACE FUNCTION notify_of_column(_column_id bigint, _archived boolean, _actor_id bigint, _at timestamptz)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM add_to_inboxes(items_for_watchers(board_id, array_agg(item)))
    FROM (
        SELECT col.board_id, (row_number() OVER () - 1) / 20000 AS part,
               (NULL, col.board_id, CASE WHEN _archived THEN 'archived' ELSE 'restored' END, m.card_id, NULL, NULL, col.name, 1,
                _actor_id, NULL, _at, NULL, NULL, false)::new_inbox_item AS item
        FROM columns col JOIN memberships m ON m.column_id = col.id AND m.left_at IS NULL
        WHERE col.id = _column_id AND (col.archived_at IS NOT NULL) = _archived AND col.deleted_at IS NULL
    ) news
    GROUP BY board_id, part;
END $$;
