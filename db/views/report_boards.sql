CREATE OR REPLACE VIEW report_boards WITH (security_barrier) AS
SELECT b.board_id, b.time_zone,
       (SELECT min(day) FROM flow_days WHERE board_id = b.board_id)::date AS first_day, b.today, b.archived_at
FROM flow_boards b;

CREATE OR REPLACE VIEW analytics.boards AS
SELECT k.board_id, k.board_name, r.time_zone, r.first_day, r.today, r.archived_at
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_boards WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.boards IS 'A board that this login may see.';
COMMENT ON COLUMN analytics.boards.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.boards.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.boards.time_zone IS 'The time zone in which its days are counted.';
COMMENT ON COLUMN analytics.boards.first_day IS 'The day its first card arrived, or today if none has.';
COMMENT ON COLUMN analytics.boards.today IS 'Today, in its time zone.';
COMMENT ON COLUMN analytics.boards.archived_at IS 'When it was archived, if it is.';
