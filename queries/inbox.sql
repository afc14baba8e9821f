-- name: InboxList :many
SELECT * FROM inbox_entries WHERE user_id = @user_id AND id < @before_id ORDER BY id DESC LIMIT @page_size;

-- name: InboxCountUnread :one
SELECT count(*) FROM (SELECT FROM inbox_entries WHERE user_id = @user_id AND read_at IS NULL ORDER BY id DESC LIMIT @most) unread;

-- name: InboxListGroups :many
SELECT subject::text, latest_id::bigint FROM inbox_groups(@user_id, @only_unread, @before_id, @page_size);

-- name: InboxCountUnreadGroups :one
SELECT count(*) FROM inbox_groups(@user_id, true, 9223372036854775807, @most);

-- name: InboxListOfSubjects :many
SELECT * FROM inbox_entries
WHERE id = ANY (ARRAY(SELECT unnest(inbox_group_item_ids(@user_id, wanted, @only_unread, @most_of_each)) FROM unnest(@subjects::text[]) AS wanted))
ORDER BY id DESC;

-- name: InboxMarkRead :exec
UPDATE inbox_items SET read_at = clock_timestamp()
WHERE inbox_items.id = ANY (@ids::bigint[] || ARRAY(SELECT i.id FROM inbox_items i WHERE i.user_id = @user_id AND i.read_at IS NULL AND i.id <= @up_to_id))
  AND inbox_items.user_id = @user_id AND read_at IS NULL AND @subject::text IN ('', subject);

-- Someone who marks an item unread has seen it, so it is not mailed.
-- name: InboxMarkUnread :exec
UPDATE inbox_items SET read_at = NULL, mailed_at = coalesce(mailed_at, now())
WHERE user_id = @user_id AND read_at IS NOT NULL AND id = ANY (@ids::bigint[]);

-- name: InboxListCursorsBehind :many
SELECT id::bigint FROM cursors_behind('inbox') AS id;

-- name: InboxNotifyWatchers :exec
SELECT notify_watchers(@cursor_id);

-- name: InboxNotifyOfColumn :exec
SELECT notify_of_column(@column_id, @archived, sqlc.narg(actor_id), @at);

-- name: InboxRemind :exec
SELECT remind_assignees();

-- name: InboxDeleteExpired :execrows
WITH undone AS (DELETE FROM undone_moves WHERE undone_at < now() - interval '1 hour')
DELETE FROM inbox_items WHERE id = ANY (ARRAY(SELECT i.id FROM inbox_items i WHERE i.expires_at < now() ORDER BY i.id LIMIT 5000));
