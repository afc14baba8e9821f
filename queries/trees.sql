-- name: TreeDetachChild :exec
SELECT detach_child(@actor, @parent_id, @card_id);

-- name: TreeSetShare :exec
SELECT set_share(@actor, @parent_id, @card_id, sqlc.narg(share));

-- The queries below return only ids and figures, which both ends of a link may see.

-- name: TreeListChildren :many
SELECT l.card_id, l.share_pinned, l.counted, l.progress,
       coalesce(l.share, (100 - r.shares)::float8 / nullif(r.evens, 0))::float8 AS exact_share
FROM child_links l JOIN rollups r ON r.card_id = l.parent_id
WHERE l.parent_id = @parent_id AND l.card_id > @after_id
ORDER BY l.card_id
LIMIT @page_size;

-- name: TreeCountOverdue :one
SELECT count_overdue_descendants(@card_id)::bigint;
