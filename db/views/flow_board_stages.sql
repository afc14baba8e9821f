-- A board's stages, each a place in stage_ids. Archived and deleted columns keep theirs, since history runs through them.
-- It is looked up once for each card, so it reads the columns in one pass.
CREATE OR REPLACE VIEW flow_board_stages AS
SELECT c.board_id, array_agg(id ORDER BY kind, position, id) FILTER (WHERE kind <> 'dropped') AS stage_ids,
       array_agg(id) FILTER (WHERE archived_at IS NOT NULL) AS archived_ids,
       1 + count(*) FILTER (WHERE kind < 'doing') AS first_doing,
       1 + count(*) FILTER (WHERE kind < 'done') AS first_done,
       -- A restored copy has these cards' visits, which must not count twice.
       ARRAY(SELECT card_id FROM departures WHERE board_id = c.board_id AND replaced)::bigint[] AS replaced_ids,
       -- Deleted columns whose cards are not all gone yet, and must not count.
       array_agg(id) FILTER (WHERE deleted_at IS NOT NULL AND (SELECT cards FROM column_counts WHERE column_id = id) > 0) AS purging_ids
FROM columns c
GROUP BY c.board_id;
