CREATE OR REPLACE VIEW report_cumulative_flow WITH (security_barrier) AS
SELECT b.board_id, f.day, f.column_id::bigint AS column_id,
       (SELECT name FROM columns WHERE id = f.column_id)::text AS column_name,
       (SELECT kind FROM columns WHERE id = f.column_id)::text AS kind,
       array_position(b.stage_ids, f.column_id)::integer AS stage, f.arrived::bigint AS arrived
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT day, column_id, sum(count(card_id)) OVER (PARTITION BY column_id ORDER BY day) AS arrived
    FROM (
        SELECT entered_on AS day, column_id, card_id FROM flow_stages
        WHERE board_id = b.board_id AND state NOT IN ('dropped', 'withdrawn')
        UNION ALL
        SELECT day, unnest(b.stage_ids), NULL FROM flow_days WHERE board_id = b.board_id
    ) arrivals
    GROUP BY day, column_id
) f;

CREATE OR REPLACE VIEW analytics.cumulative_flow AS
SELECT k.board_id, k.board_name, r.day, r.column_id, r.column_name, r.kind, r.stage, r.arrived
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_cumulative_flow WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.cumulative_flow IS 'A day and a stage. Dropped and withdrawn cards are left out, or they would look in progress for ever.';
COMMENT ON COLUMN analytics.cumulative_flow.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.cumulative_flow.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.cumulative_flow.day IS 'A day in the board''s time zone.';
COMMENT ON COLUMN analytics.cumulative_flow.column_id IS 'The column.';
COMMENT ON COLUMN analytics.cumulative_flow.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.cumulative_flow.kind IS 'The column''s kind today: todo, doing, done or dropped.';
COMMENT ON COLUMN analytics.cumulative_flow.stage IS 'The column''s place in the workflow, from 1: by kind, then by position.';
COMMENT ON COLUMN analytics.cumulative_flow.arrived IS 'Cards that had reached this stage by the end of the day. A card that has moved back since counts only as far as it stands now.';
