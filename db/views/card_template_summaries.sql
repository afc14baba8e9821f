-- A card template as the API shows it, without the labels, people, fields and options that its board no longer has.
CREATE OR REPLACE VIEW card_template_summaries AS
SELECT t.id, t.board_id, t.name, t.title, t.description, t.priority, t.estimate, t.due_in_days,
       ARRAY(SELECT l.id FROM labels l WHERE l.board_id = t.board_id AND l.id = ANY (t.label_ids) ORDER BY l.id)::bigint[] AS label_ids,
       ARRAY(SELECT m.user_id FROM board_access m WHERE m.board_id = t.board_id AND m.user_id = ANY (t.assignee_ids) ORDER BY m.user_id)::bigint[] AS assignee_ids,
       shown_on_board(t.field_values, t.board_id)::jsonb AS field_values
FROM card_templates t;
