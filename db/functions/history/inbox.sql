-- Tells people what others did that concerns them: an assignment, or a mention in a comment that its
-- author has just written or edited. A comment mentions each person once.
CREATE OR REPLACE FUNCTION fill_inboxes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM new_rows WHERE field IN ('assignee_ids', 'comment') AND new_id IS NOT NULL) THEN
        INSERT INTO inbox_items (user_id, card_id, comment_id, actor_id)
        SELECT c.new_id, c.card_id, NULL, c.actor_id FROM new_rows c
        WHERE c.field = 'assignee_ids' AND c.old_id IS NULL AND c.new_id <> c.actor_id
        UNION ALL
        SELECT mentioned.id, c.card_id, m.id, c.actor_id
        FROM new_rows c JOIN comments m ON m.id = c.new_id
        CROSS JOIN mentioned_user_ids(c.board_id, m.body) AS mentioned (id)
        WHERE c.field = 'comment' AND m.author_id = c.actor_id AND coalesce(m.edited_at, m.created_at) >= now() AND mentioned.id <> c.actor_id
        ON CONFLICT DO NOTHING;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER fill_inboxes AFTER INSERT ON changes
    REFERENCING NEW TABLE AS new_rows WHEN (NOT importing()) EXECUTE FUNCTION fill_inboxes();
