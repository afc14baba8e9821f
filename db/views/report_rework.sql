CREATE OR REPLACE VIEW report_rework WITH (security_barrier) AS
SELECT b.board_id, m.card_id,
       (SELECT CASE board_id WHEN b.board_id THEN title END FROM cards WHERE id = m.card_id)::text AS title,
       b.stage_ids[m.from_stage]::bigint AS from_column_id,
       (SELECT name FROM columns WHERE id = b.stage_ids[m.from_stage])::text AS from_column_name,
       m.column_id::bigint AS to_column_id, (SELECT name FROM columns WHERE id = m.column_id)::text AS to_column_name,
       m.entered_at AS moved_at, (m.entered_at AT TIME ZONE b.time_zone)::date AS moved_on, (m.from_stage >= b.first_done)::boolean AS reopened
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT card_id, column_id, entered_at, stage, lag(stage) OVER (PARTITION BY card_id ORDER BY recency DESC) AS from_stage
    FROM flow_moves WHERE board_id = b.board_id AND stage IS NOT NULL
) m
WHERE m.stage < m.from_stage AND m.from_stage >= b.first_doing AND m.stage < b.first_done;

CREATE OR REPLACE VIEW analytics.rework AS
SELECT k.board_id, k.board_name, k.card_id, r.title, r.from_column_id, r.from_column_name, r.to_column_id, r.to_column_name, r.moved_at,
       r.moved_on, r.reopened
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_rework WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.rework IS 'A move back to an earlier stage. Moves among todo columns, or among done columns, are not rework.';
COMMENT ON COLUMN analytics.rework.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.rework.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.rework.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.rework.title IS 'The card''s title. Null if it has left the board.';
COMMENT ON COLUMN analytics.rework.from_column_id IS 'The doing or done column that it had reached.';
COMMENT ON COLUMN analytics.rework.from_column_name IS 'That column''s name.';
COMMENT ON COLUMN analytics.rework.to_column_id IS 'The column that it went back to.';
COMMENT ON COLUMN analytics.rework.to_column_name IS 'That column''s name.';
COMMENT ON COLUMN analytics.rework.moved_at IS 'When it went back.';
COMMENT ON COLUMN analytics.rework.moved_on IS 'The day of moved_at, in the board''s time zone.';
COMMENT ON COLUMN analytics.rework.reopened IS 'It came out of a done column.';
