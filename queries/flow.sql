-- Check the caller's access to the board first. None of these reads a board's whole history: they find cards through
-- memberships_by_time, and then look up each card's visits. OFFSET 0 keeps a lookup from becoming a join.
-- That index serves only queries that have its expression for left_at, and compare entered_at, if only with -infinity.

-- The part of a range that the board has existed for. The earliest visit is sought only if none is older than the range.
-- name: FlowPeriod :one
SELECT (began.at AT TIME ZONE @time_zone::text)::date AS first_day, began.at::timestamptz AS began_at,
       ((began.at AT TIME ZONE @time_zone::text)::date::timestamp AT TIME ZONE @time_zone::text)::timestamptz AS since,
       ((sqlc.arg(last_day)::date + 1)::timestamp AT TIME ZONE @time_zone::text)::timestamptz AS until, now()::timestamptz AS now
FROM (SELECT sqlc.arg(first_day)::date::timestamp AT TIME ZONE @time_zone::text AS since) asked
CROSS JOIN LATERAL (
    SELECT CASE WHEN EXISTS (
        SELECT FROM columns col WHERE col.board_id = @board_id AND asked.since > least(
            (SELECT min(coalesce(m.left_at, 'infinity')) FROM memberships m WHERE m.column_id = col.id AND m.entered_at > '-infinity'),
            (SELECT min(m.entered_at) FROM memberships m WHERE m.column_id = col.id AND coalesce(m.left_at, 'infinity') = 'infinity' AND m.entered_at > '-infinity')))
    THEN asked.since
    ELSE greatest(asked.since, least(now(), (SELECT min(m.entered_at) FROM memberships m WHERE m.board_id = @board_id)))
    END AS at
    OFFSET 0
) began;

-- In workflow order, which puts dropped columns last.
-- name: FlowColumns :many
SELECT c.id, c.name, c.kind, c.position, c.waiting, c.archived_at, (c.deleted_at IS NOT NULL)::boolean AS deleted,
       (coalesce(c.archived_at, now()) AT TIME ZONE @time_zone::text)::date AS archived_on,
       (SELECT n.cards FROM column_counts n WHERE n.column_id = c.id)::bigint AS cards,
       (SELECT n.exits FROM column_counts n WHERE n.column_id = c.id)::bigint AS exits
FROM columns c WHERE c.board_id = @board_id
ORDER BY c.kind, c.position, c.id;

-- name: FlowMatches :many
SELECT m.column_id::bigint AS column_id, m.live::boolean AS live, array_agg(m.card_id)::bigint[] AS card_ids
FROM cards_ever_matching(@board_id, @user_id, @filter) AS m (card_id, column_id, live)
GROUP BY 1, 2;

-- The cards that have entered or left any of the columns since a moment, or only those that have entered. One may come more than once.
-- name: FlowCardsMovedSince :one
SELECT ARRAY(
    SELECT moved.card_id FROM unnest(@column_ids::bigint[]) AS col (id)
    CROSS JOIN LATERAL (
        SELECT m.card_id FROM memberships m
        WHERE m.column_id = col.id AND coalesce(m.left_at, 'infinity') >= @since::timestamptz AND coalesce(m.left_at, 'infinity') < 'infinity'
          AND m.entered_at >= CASE WHEN @only_entered::boolean THEN @since::timestamptz ELSE '-infinity' END
        UNION ALL
        SELECT m.card_id FROM memberships m WHERE m.column_id = col.id AND coalesce(m.left_at, 'infinity') = 'infinity' AND m.entered_at >= @since::timestamptz
        OFFSET 0
    ) moved
)::bigint[];

-- name: FlowCardsIn :one
SELECT ARRAY(
    SELECT there.card_id FROM unnest(@column_ids::bigint[]) AS col (id)
    CROSS JOIN LATERAL (
        SELECT m.card_id FROM memberships m WHERE m.column_id = col.id AND coalesce(m.left_at, 'infinity') = 'infinity' AND m.entered_at > '-infinity' OFFSET 0
    ) there
)::bigint[];

-- The cards that are blocked now, or have been blocked or freed since a moment.
-- name: FlowCardsBlockedSince :one
SELECT ARRAY(
    SELECT c.id FROM cards c WHERE c.board_id = @board_id AND (c.blocked OR c.open_blockers > 0) AND c.archived_at IS NULL
      AND (SELECT m.column_id FROM memberships m WHERE m.card_id = c.id AND m.left_at IS NULL) = ANY (@column_ids::bigint[])
    UNION ALL
    SELECT ch.card_id FROM changes ch WHERE ch.board_id = @board_id AND ch.field IN ('blocked', 'open_blockers') AND ch.at >= @since::timestamptz
)::bigint[];

-- The cards that came to these columns last, from those that are there and those that left last.
-- name: FlowLatestArrivals :one
SELECT ARRAY(
    SELECT latest.card_id FROM unnest(@column_ids::bigint[]) AS col (id)
    CROSS JOIN LATERAL (
        (SELECT m.card_id, m.entered_at FROM memberships m WHERE m.column_id = col.id AND coalesce(m.left_at, 'infinity') < 'infinity' AND m.entered_at > '-infinity'
         ORDER BY coalesce(m.left_at, 'infinity') DESC, m.entered_at DESC, m.card_id DESC LIMIT sqlc.arg(most)::integer)
        UNION ALL
        (SELECT m.card_id, m.entered_at FROM memberships m WHERE m.column_id = col.id AND coalesce(m.left_at, 'infinity') = 'infinity' AND m.entered_at > '-infinity'
         ORDER BY m.entered_at DESC, m.card_id DESC LIMIT sqlc.arg(most)::integer)
    ) latest
    GROUP BY latest.card_id ORDER BY max(latest.entered_at) DESC, latest.card_id DESC LIMIT sqlc.arg(most)::integer
)::bigint[];

-- A visit that goes on lasts until now. A restored copy has the visits of the card that it replaced.
-- name: FlowVisits :many
SELECT wanted.id::bigint AS card_id, v.column_id, v.entered_at, (v.entered_at AT TIME ZONE @time_zone::text)::date AS entered_on,
       coalesce(v.left_at, now())::timestamptz AS left_at,
       coalesce((v.left_at AT TIME ZONE @time_zone::text)::date, (SELECT today_in(@time_zone::text)))::date AS left_on,
       (v.left_at IS NULL)::boolean AS live, v.history_missing, v.entry_unknown
FROM unnest(@card_ids::bigint[]) AS wanted (id)
CROSS JOIN LATERAL (
    SELECT m.id, m.column_id, m.entered_at, m.left_at, m.history_missing, m.entry_unknown FROM memberships m
    WHERE m.board_id = @board_id AND m.card_id = wanted.id ORDER BY m.entered_at DESC, m.id DESC OFFSET 0
) v
WHERE wanted.id NOT IN (SELECT d.card_id FROM departures d WHERE d.board_id = @board_id AND d.replaced)
ORDER BY wanted.id, v.entered_at, v.id;

-- Blocked periods. Working them out costs far more than learning that a card was never blocked.
-- name: FlowHolds :many
SELECT blocked.id::bigint AS card_id, h.began_at::timestamptz AS began_at, coalesce(h.ended_at, now())::timestamptz AS ended_at,
       (h.ended_at IS NULL)::boolean AS ongoing, coalesce(h.reason, '')::text AS reason, h.had_blockers::boolean AS had_blockers
FROM (
    SELECT wanted.id FROM unnest(@card_ids::bigint[]) AS wanted (id)
    WHERE (SELECT true FROM changes ch WHERE ch.card_id = wanted.id AND ch.field IN ('blocked', 'open_blockers') LIMIT 1)
       OR (SELECT c.blocked OR c.open_blockers > 0 FROM cards c WHERE c.id = wanted.id)
    OFFSET 0
) blocked
CROSS JOIN LATERAL (
    SELECT f.began_at, f.ended_at, f.reason, f.had_blockers FROM flow_holds f WHERE f.board_id = @board_id::bigint AND f.card_id = blocked.id OFFSET 0
) h;

-- Of a card that has left the board, the number is 0 and the title is empty.
-- name: FlowCardFacts :many
SELECT wanted.id::bigint AS card_id, coalesce(c.number, 0)::bigint AS number, coalesce(c.title, '')::text AS title,
       (coalesce(c.created_at, (SELECT d.created_at FROM departures d WHERE d.board_id = @board_id AND d.card_id = wanted.id), now())
        AT TIME ZONE @time_zone::text)::date AS created_on
FROM unnest(@card_ids::bigint[]) AS wanted (id)
LEFT JOIN LATERAL (
    SELECT here.number, here.title, here.created_at FROM cards here
    WHERE here.id = wanted.id AND here.board_id + 0 = @board_id OFFSET 0 -- + 0 keeps to the card's index
) c ON true;

-- By board. What the roll-up leaves out is left out here too, with all that is under it.
-- name: FlowDescendants :many
WITH RECURSIVE descendants AS (
    SELECT l.card_id FROM child_links l WHERE l.parent_id = @card_id AND l.counted
    UNION ALL
    SELECT l.card_id FROM descendants d JOIN child_links l ON l.parent_id = d.card_id WHERE l.counted
)
SELECT col.board_id, array_agg(d.card_id)::bigint[] AS card_ids,
       count(*) FILTER (WHERE m.left_at IS NULL AND col.kind IN ('todo', 'doing') AND col.archived_at IS NULL) AS unfinished,
       EXISTS (SELECT FROM board_access a WHERE a.board_id = col.board_id AND a.user_id = @user_id) AS visible
FROM descendants d
CROSS JOIN LATERAL (
    SELECT latest.column_id, latest.left_at FROM memberships latest WHERE latest.card_id = d.card_id ORDER BY latest.left_at DESC, latest.id DESC LIMIT 1
) m
JOIN columns col ON col.id = m.column_id
GROUP BY col.board_id
ORDER BY col.board_id;

-- name: FlowBoardOfCard :one
SELECT board_id FROM cards WHERE id = @card_id;
