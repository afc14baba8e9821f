-- The inbox items that their owners may see, with what it takes to word them. An item follows its card
-- to another board, and then needs access both to that board and to the one where it happened.
CREATE OR REPLACE VIEW inbox_entries AS
SELECT i.id, i.user_id, i.kind, i.subject,
       coalesce(c.board_id, i.board_id)::bigint AS board_id,
       (SELECT b.name FROM boards b WHERE b.id = coalesce(c.board_id, i.board_id))::text AS board_name,
       i.card_id, coalesce(c.number, 0)::bigint AS card_number, coalesce(c.title, '')::text AS card_title,
       i.note_id, coalesce((SELECT n.title FROM notes n WHERE n.id = i.note_id), '')::text AS note_title,
       i.comment_id, i.actor_id, coalesce((SELECT u.name FROM users u WHERE u.id = i.actor_id), i.actor_name, '')::text AS actor_name,
       coalesce((SELECT left(m.body, 1000) FROM comments m WHERE m.id = i.comment_id), i.detail)::text AS detail,
       i.card_count, i.created_at, i.read_at, i.mailed_at,
       coalesce(card_key(c.board_id, c.number), '')::text AS card_key
FROM inbox_items i
-- The limit keeps the planner from hashing every card.
LEFT JOIN LATERAL (SELECT cards.id, cards.board_id, cards.number, cards.title FROM cards WHERE cards.id = i.card_id LIMIT 1) c ON true
WHERE (SELECT true FROM board_access a WHERE a.board_id = i.board_id AND a.user_id = i.user_id)
  AND (c.id IS NULL OR NOT card_is_deleted(c.id)
       AND (c.board_id = i.board_id OR (SELECT true FROM board_access a WHERE a.board_id = c.board_id AND a.user_id = i.user_id)));
