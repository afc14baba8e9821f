-- A visit dates every stage after the last one reached before it, up to its own. That gives each
-- column its first entry, and a skipped column the date of the next one reached.
CREATE OR REPLACE VIEW flow_stages AS
SELECT b.board_id, b.board_name, v.card_id, v.state, dated.column_id, (v.before + dated.n)::integer AS stage,
       v.entered_at, (v.entered_at AT TIME ZONE b.time_zone)::date AS entered_on,
       (dated.column_id <> v.column_id)::boolean AS skipped, v.history_missing
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT card_id, state, column_id, entered_at, history_missing, reached,
           lag(reached, 1, 0) OVER (PARTITION BY card_id ORDER BY recency DESC) AS before
    FROM flow_moves WHERE board_id = b.board_id AND reached IS NOT NULL
) v
CROSS JOIN LATERAL unnest(b.stage_ids[v.before + 1:v.reached]) WITH ORDINALITY AS dated (column_id, n);
