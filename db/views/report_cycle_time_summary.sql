CREATE OR REPLACE VIEW report_cycle_time_summary WITH (security_barrier) AS
SELECT b.board_id, s.cards::bigint AS cards,
       (s.days[1])::integer AS p50_days, (s.days[2])::integer AS p85_days, (s.days[3])::integer AS p95_days
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT count(cycle_days) AS cards,
           CASE WHEN count(cycle_days) >= 5 THEN percentile_disc(ARRAY[0.5, 0.85, 0.95]) WITHIN GROUP (ORDER BY cycle_days) END AS days
    FROM flow_outcomes WHERE board_id = b.board_id AND finished_at IS NOT NULL
) s;

CREATE OR REPLACE VIEW analytics.cycle_time_summary AS
SELECT k.board_id, k.board_name, r.cards, r.p50_days, r.p85_days, r.p95_days
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_cycle_time_summary WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.cycle_time_summary IS 'A board''s cycle times, over its whole history.';
COMMENT ON COLUMN analytics.cycle_time_summary.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.cycle_time_summary.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.cycle_time_summary.cards IS 'Finished cards whose cycle time is known.';
COMMENT ON COLUMN analytics.cycle_time_summary.p50_days IS '50% of those cards took at most this many days (nearest rank). Null under 5 cards.';
COMMENT ON COLUMN analytics.cycle_time_summary.p85_days IS '85% of those cards took at most this many days (nearest rank). Null under 5 cards.';
COMMENT ON COLUMN analytics.cycle_time_summary.p95_days IS '95% of those cards took at most this many days (nearest rank). Null under 5 cards.';
