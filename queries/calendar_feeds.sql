-- name: FeedCreate :one
SELECT create_calendar_feed(@credential_id, @view_id, @secret_hash)::bigint;

-- name: FeedRevoke :exec
SELECT revoke_calendar_feed(@credential_id, @feed_id);

-- A view that is out of the user's sight goes by the name that it had.
-- name: FeedList :many
SELECT c.id, c.view_id::bigint AS view_id, coalesce(v.name, c.name)::text AS name, b.name AS board_name,
       c.created_at, c.last_used_at, (c.paused OR v.id IS NULL)::boolean AS paused
FROM credentials c
LEFT JOIN visible_views v ON v.id = c.view_id AND v.user_id = @user_id
LEFT JOIN boards b ON b.id = v.board_id
WHERE c.user_id = @user_id AND c.kind = 'calendar'
ORDER BY c.id DESC;

-- Notes the use at most once an hour, as for an API token.
-- name: FeedUse :one
WITH feed AS (
    SELECT c.id, c.user_id, c.view_id FROM credentials c WHERE c.secret_hash = @secret_hash AND c.kind = 'calendar' AND NOT c.paused
), noted AS (
    UPDATE credentials SET last_used_at = now()
    WHERE id = (SELECT id FROM feed) AND coalesce(last_used_at, '-infinity') < now() - interval '1 hour'
)
SELECT user_id, view_id::bigint FROM feed;

-- The cards that are due nearest to today, so many on each side of it.
-- name: FeedCards :many
SELECT c.id, c.board_id, (b.key || '-' || c.number)::text AS key, c.title, c.start_date, c.due_date::date AS due_date,
       b.name AS board_name, col.name AS column_name, (col.kind IN ('done', 'dropped'))::boolean AS finished, m.updated_at
FROM unnest('{-due, due}'::text[]) AS sorts (sort)
CROSS JOIN unnest(all_card_ids(
    chosen_board_ids(@user_id, @choice), @user_id, @filter, sorts.sort, to_char(current_date, 'YYYY-MM-DD'), 0, @each_side)) AS found (id)
JOIN cards c ON c.id = found.id
JOIN boards b ON b.id = c.board_id
JOIN memberships m ON m.card_id = c.id AND m.left_at IS NULL
JOIN columns col ON col.id = m.column_id
WHERE c.due_date IS NOT NULL
ORDER BY c.due_date, c.id;
