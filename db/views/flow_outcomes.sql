-- When each card started and finished on each board that it has been on. Days are calendar days
-- in the board's time zone, and both ends count.
CREATE OR REPLACE VIEW flow_outcomes AS
SELECT b.board_id, b.board_name, b.time_zone, o.card_id, o.column_id, o.state, o.started_at, o.finished_at,
       (o.started_at AT TIME ZONE b.time_zone)::date AS started_on,
       (o.finished_at AT TIME ZONE b.time_zone)::date AS finished_on,
       ((o.finished_at AT TIME ZONE b.time_zone)::date - (o.started_at AT TIME ZONE b.time_zone)::date + 1)::integer AS cycle_days,
       (b.today - (o.started_at AT TIME ZONE b.time_zone)::date + 1)::integer AS age_days,
       o.never_started::boolean AS never_started
FROM (SELECT id AS board_id, name || '' AS board_name, time_zone, (now() AT TIME ZONE time_zone)::date AS today FROM boards) b
CROSS JOIN LATERAL (
    SELECT card_id, min(state) AS state, min(column_id) FILTER (WHERE recency = 1) AS column_id,
           -- A gap in imported history hides the start, unless the card was seen waiting after the gap.
           CASE WHEN max(recency) FILTER (WHERE reached >= first_doing) > coalesce(max(recency) FILTER (WHERE history_missing AND begun), 0)
                THEN min(entered_at) FILTER (WHERE reached >= first_doing AND reached < first_done)
           END AS started_at,
           -- No visit to a doing column stands, and no gap could hide one.
           count(*) FILTER (WHERE first_doing < first_done AND (reached >= first_doing AND reached < first_done OR history_missing AND begun)) = 0
               AS never_started,
           -- A finish that an import could not date belongs to no day.
           CASE WHEN NOT bool_or(entry_unknown) FILTER (WHERE reached >= first_done)
                THEN min(entered_at) FILTER (WHERE reached >= first_done AND state = 'finished')
           END AS finished_at
    FROM flow_moves WHERE board_id = b.board_id
    GROUP BY card_id
) o;
