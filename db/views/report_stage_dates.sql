CREATE OR REPLACE VIEW report_stage_dates WITH (security_barrier) AS
SELECT s.board_id, s.card_id,
       (SELECT CASE board_id WHEN s.board_id THEN title END FROM cards WHERE id = s.card_id)::text AS title,
       s.state::text AS state, s.column_id::bigint AS column_id,
       (SELECT name FROM columns WHERE id = s.column_id)::text AS column_name,
       s.stage, s.entered_on, s.entered_at, s.skipped, s.history_missing
FROM flow_stages s;

CREATE OR REPLACE VIEW analytics.stage_dates AS
SELECT k.board_id, k.board_name, k.card_id, r.title, r.state, r.column_id, r.column_name, r.stage, r.entered_on, r.entered_at, r.skipped,
       r.history_missing
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_stage_dates WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.stage_dates IS 'When a card reached a column. A move back erases the dates of later columns.';
COMMENT ON COLUMN analytics.stage_dates.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.stage_dates.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.stage_dates.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.stage_dates.title IS 'The card''s title. Null if it has left the board.';
COMMENT ON COLUMN analytics.stage_dates.state IS 'The card''s state on this board: waiting, in_progress, finished, dropped or withdrawn.';
COMMENT ON COLUMN analytics.stage_dates.column_id IS 'The column.';
COMMENT ON COLUMN analytics.stage_dates.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.stage_dates.stage IS 'The column''s place in the workflow, from 1: by kind, then by position.';
COMMENT ON COLUMN analytics.stage_dates.entered_on IS 'The day of its first entry, in the board''s time zone.';
COMMENT ON COLUMN analytics.stage_dates.entered_at IS 'The instant of that entry.';
COMMENT ON COLUMN analytics.stage_dates.skipped IS 'The card passed over this column, which takes the date of the next one reached.';
COMMENT ON COLUMN analytics.stage_dates.history_missing IS 'An import lacked the move, so this is only when the card is first known to have come this far.';
