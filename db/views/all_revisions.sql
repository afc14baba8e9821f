-- Every version of every card, note and canvas: the replaced ones and the current one.
-- board_id is where the thing is now, which decides who may read them all.
CREATE OR REPLACE VIEW all_revisions AS
SELECT 'card'::text AS kind, c.id AS subject_id, c.board_id, r.version, r.title, r.body, r.saved_by, r.saved_by_name, r.saved_at, r.set_aside
FROM cards c JOIN revisions r ON r.card_id = c.id WHERE NOT card_is_deleted(c.id)
UNION ALL
SELECT 'note', n.id, n.board_id, r.version, r.title, r.body, r.saved_by, r.saved_by_name, r.saved_at, r.set_aside
FROM notes n JOIN revisions r ON r.note_id = n.id
UNION ALL
SELECT 'canvas', c.id, c.board_id, r.version, r.title, r.body, r.saved_by, r.saved_by_name, r.saved_at, r.set_aside
FROM canvases c JOIN revisions r ON r.canvas_id = c.id
UNION ALL
SELECT 'card', id, board_id, version, title, description, saved_by, saved_by_name, coalesce(saved_at, created_at), false FROM cards
WHERE NOT card_is_deleted(id)
UNION ALL
SELECT 'note', id, board_id, version, title, body, saved_by, saved_by_name, saved_at, false FROM notes
UNION ALL
SELECT 'canvas', id, board_id, version, title, scene::text, saved_by, saved_by_name, saved_at, false FROM canvases;
