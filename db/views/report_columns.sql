CREATE OR REPLACE VIEW report_columns WITH (security_barrier) AS
SELECT b.board_id, c.id AS column_id, c.name::text AS column_name, c.kind::text AS kind,
       array_position(b.stage_ids, c.id)::integer AS stage, c.archived_at, c.deleted_at, c.waiting, c.wip_limit::integer AS wip_limit
FROM flow_boards b
CROSS JOIN LATERAL (SELECT id, name || '' AS name, kind, archived_at, deleted_at, waiting, wip_limit FROM columns WHERE board_id = b.board_id OFFSET 0) c
CROSS JOIN flow_many;

CREATE OR REPLACE VIEW analytics.columns AS
SELECT k.board_id, k.board_name, r.column_id, r.column_name, r.kind, r.stage, r.archived_at, r.deleted_at, r.waiting, r.wip_limit
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_columns WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.columns IS 'A column, including archived and deleted ones, since history runs through them.';
COMMENT ON COLUMN analytics.columns.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.columns.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.columns.column_id IS 'The column.';
COMMENT ON COLUMN analytics.columns.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.columns.kind IS 'The column''s kind today: todo, doing, done or dropped.';
COMMENT ON COLUMN analytics.columns.stage IS 'Its place in the workflow, from 1: by kind, then by position. Null for a dropped column.';
COMMENT ON COLUMN analytics.columns.archived_at IS 'When it was archived, if it is.';
COMMENT ON COLUMN analytics.columns.deleted_at IS 'When it was deleted, if it was.';
COMMENT ON COLUMN analytics.columns.waiting IS 'It is a doing column whose time counts as waiting, not as work.';
COMMENT ON COLUMN analytics.columns.wip_limit IS 'The most cards that it should hold, if it has a limit.';
