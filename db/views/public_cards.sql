-- The cards that a public link shows, and all that it shows of them but their descriptions.
CREATE OR REPLACE VIEW public_cards AS
SELECT s.id, s.board_id, s.column_id, s.number, s.title, s.position, s.has_description,
       s.due_date, s.overdue, s.blocked, s.tasks_done, s.tasks_total, s.cover_id,
       ARRAY(SELECT name FROM labels WHERE id = ANY (s.label_ids) ORDER BY fold_text(name) COLLATE "C", id)::text[] AS label_names,
       ARRAY(SELECT color FROM labels WHERE id = ANY (s.label_ids) ORDER BY fold_text(name) COLLATE "C", id)::text[] AS label_colors,
       s.key
FROM card_summaries s JOIN columns col ON col.id = s.column_id
WHERE s.archived_at IS NULL AND col.archived_at IS NULL;
