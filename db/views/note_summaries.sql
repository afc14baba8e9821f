CREATE OR REPLACE VIEW note_summaries AS
SELECT n.id, n.board_id, n.title, n.version,
       ARRAY(SELECT l.card_id FROM card_notes l WHERE l.note_id = n.id ORDER BY l.card_id)::bigint[] AS card_ids,
       coalesce(u.name, n.saved_by_name, '')::text AS saved_by_name, n.saved_at, n.archived_at
FROM notes n LEFT JOIN users u ON u.id = n.saved_by;
