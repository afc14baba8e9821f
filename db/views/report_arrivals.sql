CREATE OR REPLACE VIEW report_arrivals WITH (security_barrier) AS
SELECT b.board_id, d.day::date AS day, d.arrived::bigint AS arrived, d.started::bigint AS started,
       d.finished::bigint AS finished, d.abandoned::bigint AS abandoned
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT day, count(*) FILTER (WHERE event = 'arrived') AS arrived, count(*) FILTER (WHERE event = 'started') AS started,
           count(*) FILTER (WHERE event = 'finished') AS finished, count(*) FILTER (WHERE event = 'abandoned') AS abandoned
    FROM (
        SELECT (happened.at AT TIME ZONE b.time_zone)::date AS day, happened.event::text AS event
        FROM flow_outcomes o
        CROSS JOIN LATERAL (SELECT arrived_at FROM flow_extents WHERE board_id = o.board_id AND card_id = o.card_id OFFSET 0) e
        CROSS JOIN LATERAL (VALUES
            ('arrived', e.arrived_at), ('started', o.started_at), ('finished', o.finished_at),
            ('abandoned', CASE WHEN o.state IN ('dropped', 'withdrawn') THEN (
                SELECT coalesce(max(left_at), e.arrived_at) FROM flow_active_visits WHERE board_id = o.board_id AND card_id = o.card_id) END)
        ) AS happened (event, at)
        WHERE o.board_id = b.board_id AND happened.at IS NOT NULL
        UNION ALL
        SELECT day, NULL FROM flow_days WHERE board_id = b.board_id
    ) events
    GROUP BY day
) d;

CREATE OR REPLACE VIEW analytics.arrivals AS
SELECT k.board_id, k.board_name, r.day, r.arrived, r.started, r.finished, r.abandoned
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_arrivals WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.arrivals IS 'A day from the board''s first card to today, with the cards that came and went. A card counts at most once in each column.';
COMMENT ON COLUMN analytics.arrivals.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.arrivals.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.arrivals.day IS 'A day in the board''s time zone.';
COMMENT ON COLUMN analytics.arrivals.arrived IS 'Cards that first came to the board on that day, new or from another.';
COMMENT ON COLUMN analytics.arrivals.started IS 'Cards that started on that day.';
COMMENT ON COLUMN analytics.arrivals.finished IS 'Cards that finished on that day.';
COMMENT ON COLUMN analytics.arrivals.abandoned IS 'Cards now dropped or withdrawn that last left a todo or doing column on that day.';
