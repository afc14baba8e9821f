-- Blocked periods. Only time in a board's todo and doing columns counts, or a mark that nobody
-- took off a finished card would run for ever. Look them up by board_id and card_id.
CREATE OR REPLACE VIEW flow_holds AS
SELECT unfinished.board_id, unfinished.card_id, lower(period)::timestamptz AS began_at, upper(period)::timestamptz AS ended_at,
       greatest(0, date_part('epoch', coalesce(upper(period), now()) - lower(period)))::double precision AS seconds,
       (SELECT value FROM flow_field_spans
        WHERE board_id = unfinished.board_id AND card_id = unfinished.card_id AND field = 'blocked_reason' AND value IS NOT NULL AND during && period
        ORDER BY during DESC LIMIT 1)::text AS reason,
       coalesce(held.marked && period, false)::boolean AS marked,
       coalesce(held.by_blockers && period, false)::boolean AS had_blockers,
       coalesce(held.undated && period, false)::boolean AS estimated
FROM (SELECT board_id, card_id, range_agg(tstzrange(entered_at, left_at)) AS during FROM flow_active_visits GROUP BY board_id, card_id) unfinished
CROSS JOIN LATERAL (
    SELECT range_agg(during) AS during, range_agg(during) FILTER (WHERE marked) AS marked,
           range_agg(during) FILTER (WHERE NOT marked) AS by_blockers, range_agg(during) FILTER (WHERE lower_inf(during)) AS undated
    FROM flow_held WHERE board_id = unfinished.board_id AND card_id = unfinished.card_id
) held
CROSS JOIN LATERAL unnest(unfinished.during * held.during) AS period;
