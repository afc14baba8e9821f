CREATE OR REPLACE VIEW report_cycle_times WITH (security_barrier) AS
SELECT o.board_id, o.card_id, o.number::bigint AS number, o.title::text AS title,
       o.started_at::timestamptz AS started_at, o.finished_at::timestamptz AS finished_at, o.started_on, o.finished_on, o.cycle_days,
       date_part('epoch', o.finished_at - o.started_at)::double precision AS cycle_seconds,
       (o.finished_on - (least(o.created_at, o.started_at, o.finished_at) AT TIME ZONE o.time_zone)::date + 1)::integer AS lead_days,
       o.created_at_estimated AS lead_estimated, o.never_started,
       (SELECT coalesce(date_part('epoch', sum(least(ended_at, o.finished_at) - greatest(began_at, o.started_at))), 0)
               / nullif(date_part('epoch', o.finished_at - o.started_at), 0)
        FROM flow_work WHERE board_id = o.board_id AND card_id = o.card_id AND began_at < o.finished_at AND coalesce(ended_at > o.started_at, true)
        HAVING NOT EXISTS (
            SELECT FROM memberships
            WHERE board_id = o.board_id AND card_id = o.card_id AND history_missing AND entered_at > o.started_at AND entered_at <= o.finished_at)
       )::double precision AS flow_efficiency,
       o.due_date::date AS due_date, (o.finished_on <= o.due_date)::boolean AS met_due_date
FROM (
    SELECT t.*, (SELECT value::date FROM flow_field_spans
                 WHERE board_id = t.board_id AND card_id = t.card_id AND field = 'due_date' AND during @> t.finished_at
                   AND value ~ '^\d{4}-\d\d-\d\d$') AS due_date
    FROM flow_titled t
) o
WHERE o.finished_at IS NOT NULL;

CREATE OR REPLACE VIEW analytics.cycle_times AS
SELECT k.board_id, k.board_name, k.card_id, r.number, r.title, r.started_at, r.finished_at, r.started_on, r.finished_on, r.cycle_days,
       r.cycle_seconds, r.lead_days, r.lead_estimated, r.never_started, r.flow_efficiency, r.due_date, r.met_due_date
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_cycle_times WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.cycle_times IS 'A finished card, unless an import could not say when it finished. Archiving it changes nothing here.';
COMMENT ON COLUMN analytics.cycle_times.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.cycle_times.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.cycle_times.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.cycle_times.number IS 'The card''s number. Null if it has left the board.';
COMMENT ON COLUMN analytics.cycle_times.title IS 'The card''s title. Null if it has left the board.';
COMMENT ON COLUMN analytics.cycle_times.started_at IS 'When it first entered a doing column, not to go back to a todo column since. Null if it never did, or an import lacked it.';
COMMENT ON COLUMN analytics.cycle_times.finished_at IS 'When it entered a done column, not to go back since.';
COMMENT ON COLUMN analytics.cycle_times.started_on IS 'The day of started_at, in the board''s time zone.';
COMMENT ON COLUMN analytics.cycle_times.finished_on IS 'The day of finished_at, in the board''s time zone.';
COMMENT ON COLUMN analytics.cycle_times.cycle_days IS 'finished_on - started_on + 1. Null if it has no started_at.';
COMMENT ON COLUMN analytics.cycle_times.cycle_seconds IS 'The exact time from started_at to finished_at.';
COMMENT ON COLUMN analytics.cycle_times.lead_days IS 'Like cycle_days, but from the day the card was created.';
COMMENT ON COLUMN analytics.cycle_times.lead_estimated IS 'An import had to infer when the card was created.';
COMMENT ON COLUMN analytics.cycle_times.never_started IS 'It finished without entering a doing column, so it has a lead time and no cycle time.';
COMMENT ON COLUMN analytics.cycle_times.flow_efficiency IS 'The share of its cycle, from 0 to 1, spent unblocked in doing columns that are not marked as waiting. Null without a cycle, or if an import lacked part of it.';
COMMENT ON COLUMN analytics.cycle_times.due_date IS 'The due date that it had at the moment it finished.';
COMMENT ON COLUMN analytics.cycle_times.met_due_date IS 'It finished on or before that date. Null if it had none.';
