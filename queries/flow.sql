-- The server owns the tables, so the views show it every board: check the caller's membership first.
-- A null card_ids means every card. The views that sum up a whole board cannot be narrowed, so their
-- sums are taken again here from the views of single cards, and a test holds the two together.

-- name: FlowFirstDay :one
SELECT first_day FROM analytics.boards WHERE board_id = @board_id::bigint;

-- Refuses a label or member that the board lacks, as its listings do.
-- name: FlowCheckFilter :exec
SELECT check_filter_ids(@board_id, 'label', (sqlc.narg(label_ids)::bigint[])::text[]),
       check_filter_ids(@board_id, 'assignee', (sqlc.narg(assignee_ids)::bigint[])::text[]);

-- A card that has left the board counts with the labels and assignees that it had then.
-- name: FlowTaggedCards :one
SELECT ARRAY(
    SELECT c.id FROM cards c
    WHERE c.board_id = @board_id
      AND (sqlc.narg(label_ids)::bigint[] IS NULL OR c.id IN (
          SELECT l.card_id FROM card_labels l WHERE l.board_id = @board_id AND l.label_id = ANY (sqlc.narg(label_ids)::bigint[])))
      AND (sqlc.narg(assignee_ids)::bigint[] IS NULL OR c.id IN (
          SELECT a.card_id FROM card_assignees a WHERE a.board_id = @board_id AND a.user_id = ANY (sqlc.narg(assignee_ids)::bigint[])))
    UNION ALL
    SELECT d.card_id FROM departures d
    WHERE d.board_id = @board_id AND coalesce(d.label_ids && sqlc.narg(label_ids)::bigint[], true)
      AND coalesce(d.assignee_ids && sqlc.narg(assignee_ids)::bigint[], true)
)::bigint[];

-- name: FlowStages :many
SELECT column_id, column_name, kind, (archived_at IS NOT NULL)::boolean AS archived
FROM analytics.columns WHERE board_id = @board_id::bigint AND stage IS NOT NULL
ORDER BY stage;

-- The totals on each row are of all the cards, not only of those within the limit. 0 days is not known.
-- name: FlowFinished :many
WITH finished AS MATERIALIZED (
    SELECT card_id, number, title, finished_at, finished_on, cycle_days, lead_days, never_started FROM analytics.cycle_times
    WHERE board_id = @board_id::bigint AND finished_on BETWEEN sqlc.arg(first_day)::date AND sqlc.arg(last_day)::date
      AND (sqlc.narg(card_ids)::bigint[] IS NULL OR card_id IN (SELECT unnest(sqlc.narg(card_ids)::bigint[])))
)
SELECT card_id::bigint, coalesce(number, 0)::bigint AS number, coalesce(title, '')::text AS title, finished_on::date,
       coalesce(cycle_days, 0)::integer AS cycle_days, lead_days::integer,
       (SELECT count(cycle_days) FROM finished) AS timed,
       (SELECT count(*) FROM finished WHERE never_started) AS never_started,
       (SELECT percentile_disc(ARRAY[0.5, 0.85, 0.95]) WITHIN GROUP (ORDER BY cycle_days) FROM finished)::integer[] AS percentiles
FROM finished
ORDER BY finished_at DESC, card_id DESC
LIMIT @most;

-- name: FlowAging :many
SELECT card_id::bigint, number::bigint, title::text, column_id, coalesce(age_days, 0)::integer AS age_days, count(*) OVER () AS total
FROM analytics.aging
WHERE board_id = @board_id::bigint AND (sqlc.narg(card_ids)::bigint[] IS NULL OR card_id IN (SELECT unnest(sqlc.narg(card_ids)::bigint[])))
ORDER BY 5 DESC, card_id
LIMIT @most;

-- name: FlowFinishesByDay :many
SELECT finished_on::date AS day, count(*) AS cards FROM analytics.cycle_times
WHERE board_id = @board_id::bigint AND finished_on BETWEEN sqlc.arg(first_day)::date AND sqlc.arg(last_day)::date
  AND (sqlc.narg(card_ids)::bigint[] IS NULL OR card_id IN (SELECT unnest(sqlc.narg(card_ids)::bigint[])))
GROUP BY 1;

-- Earlier arrivals are counted on the first day.
-- name: FlowArrivalsByDay :many
SELECT stage::integer, greatest(entered_on, sqlc.arg(first_day)::date)::date AS day, count(*) AS cards FROM analytics.stage_dates
WHERE board_id = @board_id::bigint AND entered_on <= sqlc.arg(last_day)::date AND state NOT IN ('dropped', 'withdrawn')
  AND (sqlc.narg(card_ids)::bigint[] IS NULL OR card_id IN (SELECT unnest(sqlc.narg(card_ids)::bigint[])))
GROUP BY 1, 2;

-- Only the part of a visit that falls within the days counts.
-- name: FlowTimeInColumn :many
SELECT column_id::bigint, count(*) AS cards,
       (percentile_disc(ARRAY[0.5, 0.85, 0.95]) WITHIN GROUP (ORDER BY seconds))::double precision[] AS percentiles
FROM (
    SELECT v.column_id,
           sum(greatest(0, date_part('epoch', least(coalesce(v.left_at, now()), days.until) - greatest(v.entered_at, days.since)))) AS seconds
    FROM analytics.visits v, (
        SELECT sqlc.arg(first_day)::date::timestamp AT TIME ZONE sqlc.arg(time_zone)::text AS since,
               (sqlc.arg(last_day)::date + 1)::timestamp AT TIME ZONE sqlc.arg(time_zone)::text AS until
    ) days
    WHERE v.board_id = @board_id::bigint AND (sqlc.narg(card_ids)::bigint[] IS NULL OR v.card_id IN (SELECT unnest(sqlc.narg(card_ids)::bigint[])))
      AND v.entered_at < days.until AND (v.entered_at >= days.since OR coalesce(v.left_at, 'infinity') > days.since)
    GROUP BY v.column_id, v.card_id
    HAVING NOT bool_or(v.estimated)
) stays
GROUP BY column_id;

-- name: FlowBoardIsLarge :one
SELECT (last_card_number >= sqlc.arg(cards)::bigint)::boolean FROM boards WHERE id = @board_id;

-- 0 while too few cards have finished.
-- name: FlowUsualDays :one
SELECT coalesce(p85_days, 0)::integer FROM analytics.cycle_time_summary WHERE board_id = @board_id::bigint;

-- name: FlowDoingColumns :many
SELECT column_id FROM analytics.columns WHERE board_id = @board_id::bigint AND kind = 'doing' ORDER BY stage;

-- name: FlowOldCards :many
SELECT card_id::bigint, age_days::integer FROM analytics.aging
WHERE board_id = @board_id::bigint AND age_days > sqlc.arg(days)::integer
ORDER BY age_days DESC, card_id
LIMIT @most;

-- By board. What the roll-up leaves out is left out here too, with all that is under it.
-- name: FlowUnfinishedDescendants :many
WITH RECURSIVE descendants AS (
    SELECT l.card_id FROM child_links l WHERE l.parent_id = @card_id AND l.counted
    UNION ALL
    SELECT l.card_id FROM descendants d JOIN child_links l ON l.parent_id = d.card_id WHERE l.counted
)
SELECT col.board_id, count(*) AS cards,
       EXISTS (SELECT FROM board_access a WHERE a.board_id = col.board_id AND a.user_id = @user_id) AS visible
FROM descendants d
JOIN memberships m ON m.card_id = d.card_id AND m.left_at IS NULL
JOIN columns col ON col.id = m.column_id AND col.kind IN ('todo', 'doing') AND col.archived_at IS NULL
GROUP BY col.board_id
ORDER BY col.board_id;
