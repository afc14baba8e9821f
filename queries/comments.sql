-- name: CommentCreate :one
SELECT add_comment(@actor, @card_id, @body)::bigint;

-- name: CommentCreateTogether :one
SELECT comment_together(@actors::bigint[], @card_ids::bigint[], @bodies::text[])::bigint[];

-- name: CommentGetEach :many
SELECT sqlc.embed(c), coalesce(u.name, c.author_name, '')::text AS author
FROM comments c LEFT JOIN users u ON u.id = c.author_id
WHERE c.id = ANY (@ids::bigint[]);

-- name: CommentList :many
SELECT sqlc.embed(c), coalesce(u.name, c.author_name, '')::text AS author
FROM unnest(comment_page_ids(@card_id, @latest_first, @last_at, @last_id, @page_size)) WITH ORDINALITY AS page (id, n)
JOIN comments c ON c.id = page.id
LEFT JOIN users u ON u.id = c.author_id
ORDER BY page.n;

-- name: CommentEdit :exec
SELECT edit_comment(@actor, @comment_id, @body);

-- name: CommentDelete :exec
SELECT delete_comment(@actor, @comment_id);
