-- name: InboxList :many
SELECT * FROM inbox_entries WHERE user_id = @user_id AND id < @before_id ORDER BY id DESC LIMIT @page_size;

-- name: InboxCountUnread :one
SELECT count(*) FROM inbox_entries WHERE user_id = @user_id AND read_at IS NULL;

-- name: InboxListGroups :many
SELECT subject::text, latest_id::bigint FROM inbox_groups(@user_id, @only_unread, @before_id, @page_size);

-- name: InboxCountUnreadGroups :one
SELECT count(*) FROM inbox_groups(@user_id, true, 9223372036854775807, @most);

-- An unread mention is listed however much has followed it.
-- name: InboxListOfSubjects :many
SELECT e.* FROM unnest(@subjects::text[]) AS wanted (subject)
JOIN inbox_entries e ON e.id = ANY (ARRAY(
    SELECT latest.id FROM inbox_entries latest
    WHERE latest.user_id = @user_id AND latest.subject = wanted.subject AND (latest.read_at IS NULL OR NOT @only_unread::boolean)
    ORDER BY latest.id DESC LIMIT @most_of_each
) || (
    SELECT max(mention.id) FROM inbox_items mention
    WHERE mention.user_id = @user_id AND mention.subject = wanted.subject AND mention.kind = 'mention' AND mention.read_at IS NULL
))
ORDER BY e.id DESC;

-- name: InboxMarkRead :exec
UPDATE inbox_items SET read_at = clock_timestamp()
WHERE user_id = @user_id AND read_at IS NULL AND (id = ANY (@ids::bigint[]) OR id <= @up_to_id) AND @subject::text IN ('', subject);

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
DELETE FROM inbox_items WHERE id = ANY (ARRAY(SELECT i.id FROM inbox_items i WHERE i.expires_at < now() ORDER BY i.id LIMIT 5000));
