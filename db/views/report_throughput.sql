CREATE OR REPLACE VIEW report_throughput WITH (security_barrier) AS
SELECT b.board_id, t.day, t.finished::bigint AS finished
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT day, count(card_id) AS finished
    FROM (
        SELECT finished_on AS day, card_id FROM flow_outcomes WHERE board_id = b.board_id AND finished_at IS NOT NULL
        UNION ALL
        SELECT day, NULL FROM flow_days WHERE board_id = b.board_id
    ) finishes
    GROUP BY day
) t;

CREATE OR REPLACE VIEW analytics.throughput AS
SELECT k.board_id, k.board_name, r.day, r.finished
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_throughput WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.throughput IS 'A day from the board''s first card to today, days on which nothing finished included.';
COMMENT ON COLUMN analytics.throughput.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.throughput.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.throughput.day IS 'A day in the board''s time zone.';
COMMENT ON COLUMN analytics.throughput.finished IS 'Cards that finished on that day.';
