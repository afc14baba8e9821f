-- The flow_ views define the metrics for analysts, and the report_ files publish them in the schema analytics. They check
-- no access: each is looked up for a row of flow_board_keys, and reaches other tables only by further lookups. So one board
-- costs the same in a database of any size, and no filter of a reader's meets a hidden row here, even to be counted
-- by EXPLAIN. OFFSET 0 is what keeps the planner from turning such a lookup into a join. Text comes out as an
-- expression, or a plan's estimates would tell which values the table's statistics hold.
--
-- A view runs functions with its reader's rights, so none of these may call one of ours.
CREATE OR REPLACE VIEW flow_boards AS
SELECT b.id AS board_id, b.name || '' AS board_name, b.time_zone, (now() AT TIME ZONE b.time_zone)::date AS today,
       b.archived_at, s.stage_ids, s.archived_ids, s.first_doing, s.first_done
FROM boards b LEFT JOIN LATERAL (SELECT * FROM flow_board_stages WHERE board_id = b.id OFFSET 0) s ON true;
