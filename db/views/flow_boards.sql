-- The boards that the current role may see, with their stages. The flow_ views define the metrics for analysts,
-- and the report_ files publish them in the schema analytics. All of them start here, and reach
-- other tables only by a lookup from these rows. So one board costs the same in a database of
-- any size, and no filter of a reader's meets a hidden row, even to be counted by EXPLAIN.
-- OFFSET 0 is what keeps the planner from turning such a lookup into a join. Text comes out as an
-- expression, or a plan's estimates would tell which values the table's statistics hold.
--
-- A view runs functions with its reader's rights, so none of these may call one of ours.
CREATE OR REPLACE VIEW flow_boards AS
SELECT visible.id AS board_id, b.name AS board_name, b.time_zone, (now() AT TIME ZONE b.time_zone)::date AS today,
       b.archived_at, stages.stage_ids, stages.archived_ids, stages.first_doing, stages.first_done, stages.replaced_ids,
       stages.purging_ids
FROM flow_access visible
CROSS JOIN LATERAL (SELECT name || '' AS name, time_zone, archived_at FROM boards WHERE id = visible.id AND deleted_at IS NULL OFFSET 0) b
CROSS JOIN LATERAL (
    -- A stage is a place in stage_ids. Archived and deleted columns keep theirs, since history runs through them.
    SELECT array_agg(id ORDER BY kind, position, id) AS stage_ids,
           array_agg(id) FILTER (WHERE archived_at IS NOT NULL) AS archived_ids,
           -- Deleted columns whose cards are not all gone yet, and must not count.
           (SELECT array_agg(id) FROM columns
            WHERE board_id = visible.id AND deleted_at IS NOT NULL AND (SELECT cards FROM column_counts WHERE column_id = id) > 0) AS purging_ids,
           1 + count(*) FILTER (WHERE kind < 'doing') AS first_doing,
           1 + count(*) FILTER (WHERE kind < 'done') AS first_done,
           -- A restored copy has these cards' visits, which must not count twice.
           ARRAY(SELECT card_id FROM departures WHERE board_id = visible.id AND replaced)::bigint[] AS replaced_ids
    FROM columns WHERE board_id = visible.id AND kind <> 'dropped'
) stages
-- A connection can narrow every view at once, which also reaches joins that a filter cannot pass.
WHERE coalesce(visible.id = ANY (string_to_array(nullif(current_setting('laneway.boards', true), ''), ',')::bigint[]), true);
