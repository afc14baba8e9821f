-- Visits to todo and doing columns. Archiving a column ends those in it. Look them up by board_id and card_id.
CREATE OR REPLACE VIEW flow_active_visits AS
SELECT m.board_id, m.card_id, c.kind, c.waiting, m.entered_at,
       coalesce(m.left_at, CASE WHEN c.archived_at IS NOT NULL THEN greatest(c.archived_at, m.entered_at) END)::timestamptz AS left_at
FROM memberships m CROSS JOIN LATERAL (SELECT kind, waiting, archived_at FROM columns WHERE id = m.column_id OFFSET 0) c
WHERE c.kind IN ('todo', 'doing');
