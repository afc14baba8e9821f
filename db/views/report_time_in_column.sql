CREATE OR REPLACE VIEW report_time_in_column WITH (security_barrier) AS
SELECT b.board_id, t.column_id::bigint AS column_id,
       (SELECT name FROM columns WHERE id = t.column_id)::text AS column_name,
       (SELECT kind FROM columns WHERE id = t.column_id)::text AS kind,
       array_position(b.stage_ids, t.column_id)::integer AS stage, t.cards::bigint AS cards,
       (t.seconds[1])::double precision AS p50_seconds, (t.seconds[2])::double precision AS p85_seconds,
       (t.seconds[3])::double precision AS p95_seconds
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT column_id, count(seconds) AS cards,
           CASE WHEN count(seconds) >= 5 THEN percentile_disc(ARRAY[0.5, 0.85, 0.95]) WITHIN GROUP (ORDER BY seconds) END AS seconds
    FROM (
        SELECT column_id, sum(seconds) AS seconds FROM flow_visits WHERE board_id = b.board_id
        GROUP BY column_id, card_id HAVING NOT bool_or(estimated)
        UNION ALL
        SELECT id, NULL FROM columns WHERE board_id = b.board_id -- so that an unvisited column has a row
    ) stays
    GROUP BY column_id
) t;

CREATE OR REPLACE VIEW analytics.time_in_column AS
SELECT k.board_id, k.board_name, r.column_id, r.column_name, r.kind, r.stage, r.cards, r.p50_seconds, r.p85_seconds, r.p95_seconds
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_time_in_column WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.time_in_column IS 'How long cards stay in a column. A card''s time is the sum of its visits, one that goes on included.';
COMMENT ON COLUMN analytics.time_in_column.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.time_in_column.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.time_in_column.column_id IS 'The column.';
COMMENT ON COLUMN analytics.time_in_column.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.time_in_column.kind IS 'The column''s kind today: todo, doing, done or dropped.';
COMMENT ON COLUMN analytics.time_in_column.stage IS 'The column''s place in the workflow. Null for a dropped column.';
COMMENT ON COLUMN analytics.time_in_column.cards IS 'Cards that have been in the column, less those with an estimated visit there.';
COMMENT ON COLUMN analytics.time_in_column.p50_seconds IS '50% of those cards took at most this many seconds (nearest rank). Null under 5 cards.';
COMMENT ON COLUMN analytics.time_in_column.p85_seconds IS '85% of those cards took at most this many seconds (nearest rank). Null under 5 cards.';
COMMENT ON COLUMN analytics.time_in_column.p95_seconds IS '95% of those cards took at most this many seconds (nearest rank). Null under 5 cards.';
