CREATE OR REPLACE VIEW canvas_summaries AS
SELECT c.id, c.board_id, c.title, c.version, coalesce(u.name, c.saved_by_name, '')::text AS saved_by_name, c.saved_at, c.archived_at
FROM canvases c LEFT JOIN users u ON u.id = c.saved_by;
