CREATE OR REPLACE VIEW report_work_in_progress WITH (security_barrier) AS
SELECT b.board_id, d.day::date AS day, d.cards::bigint AS cards, d.waiting::bigint AS waiting
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT day, sum(sum(step)) OVER onward AS cards, sum(sum(step * waiting::integer)) OVER onward AS waiting
    FROM (
        SELECT (edge.at AT TIME ZONE b.time_zone)::date AS day, edge.step::integer AS step, v.waiting
        FROM flow_outcomes o
        CROSS JOIN LATERAL (
            SELECT entered_at, left_at, waiting FROM flow_active_visits WHERE board_id = o.board_id AND card_id = o.card_id AND kind = 'doing' OFFSET 0
        ) v
        CROSS JOIN LATERAL (VALUES (v.entered_at, 1), (v.left_at, -1)) AS edge (at, step)
        WHERE o.board_id = b.board_id AND edge.at IS NOT NULL
        UNION ALL
        SELECT day, 0, false FROM flow_days WHERE board_id = b.board_id
    ) steps
    GROUP BY day
    WINDOW onward AS (ORDER BY day)
) d;

CREATE OR REPLACE VIEW analytics.work_in_progress AS
SELECT k.board_id, k.board_name, r.day, r.cards, r.waiting
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_work_in_progress WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.work_in_progress IS 'A day from the board''s first card to today, with where cards really were, whatever became of them later.';
COMMENT ON COLUMN analytics.work_in_progress.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.work_in_progress.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.work_in_progress.day IS 'A day in the board''s time zone.';
COMMENT ON COLUMN analytics.work_in_progress.cards IS 'Cards in doing columns at the end of that day, or now.';
COMMENT ON COLUMN analytics.work_in_progress.waiting IS 'Those of them in columns that are marked as waiting.';
