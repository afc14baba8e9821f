-- name: CommentCreate :one
SELECT add_comment(@actor, @card_id, @body)::bigint;

-- name: CommentCreateTogether :one
SELECT comment_together(@actors::bigint[], @card_ids::bigint[], @bodies::text[])::bigint[];

-- name: CommentGetEach :many
SELECT sqlc.embed(c), coalesce(u.name, c.author_name, '')::text AS author
FROM comments c LEFT JOIN users u ON u.id = c.author_id
WHERE c.id = ANY (@ids::bigint[]);

-- name: CommentListOldest :many
SELECT sqlc.embed(c), coalesce(u.name, c.author_name, '')::text AS author
FROM comments c LEFT JOIN users u ON u.id = c.author_id
WHERE c.card_id = @card_id AND (c.created_at, c.id) > (@last_at::timestamptz, @last_id::bigint)
ORDER BY c.created_at, c.id
LIMIT @page_size;

-- name: CommentListLatest :many
SELECT sqlc.embed(c), coalesce(u.name, c.author_name, '')::text AS author
FROM comments c LEFT JOIN users u ON u.id = c.author_id
WHERE c.card_id = @card_id AND (c.created_at, c.id) < (@last_at::timestamptz, @last_id::bigint)
ORDER BY c.created_at DESC, c.id DESC
LIMIT @page_size;

-- name: CommentEdit :exec
SELECT edit_comment(@actor, @comment_id, @body);

-- name: CommentDelete :exec
SELECT delete_comment(@actor, @comment_id);
