-- A custom field as the API shows it, without what has been removed.
CREATE OR REPLACE VIEW field_summaries AS
SELECT f.id, f.board_id, f.name, f.type, f.on_face,
       ARRAY(SELECT o.id FROM field_options o WHERE o.field_id = f.id AND o.removed_at IS NULL ORDER BY o.id)::bigint[] AS option_ids,
       ARRAY(SELECT o.name FROM field_options o WHERE o.field_id = f.id AND o.removed_at IS NULL ORDER BY o.id)::text[] AS option_names
FROM custom_fields f WHERE f.removed_at IS NULL;
