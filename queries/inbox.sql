-- name: InboxList :many
SELECT i.id, i.card_id, i.comment_id, i.created_at, i.read_at, c.board_id, c.number, c.title, b.name AS board_name,
       coalesce(actor.name, '')::text AS actor, coalesce(left(cm.body, 1000), '')::text AS comment_start
FROM inbox_items i
JOIN cards c ON c.id = i.card_id
JOIN board_access m ON m.board_id = c.board_id AND m.user_id = i.user_id
JOIN boards b ON b.id = c.board_id
LEFT JOIN users actor ON actor.id = i.actor_id
LEFT JOIN comments cm ON cm.id = i.comment_id
WHERE i.user_id = @user_id AND i.id < @before_id AND NOT card_is_deleted(i.card_id)
ORDER BY i.id DESC
LIMIT @page_size;

-- name: InboxCountUnread :one
SELECT count(*) FROM inbox_items i
JOIN cards c ON c.id = i.card_id
JOIN board_access m ON m.board_id = c.board_id AND m.user_id = i.user_id
WHERE i.user_id = @user_id AND i.read_at IS NULL AND NOT card_is_deleted(i.card_id);

-- name: InboxMarkRead :exec
UPDATE inbox_items SET read_at = clock_timestamp()
WHERE user_id = @user_id AND read_at IS NULL AND (id = ANY (@ids::bigint[]) OR id <= @up_to_id);
