-- name: TreeSetParent :exec
SELECT set_parent(@actor, @card_id, sqlc.narg(parent_id));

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
WITH RECURSIVE descendants AS (
    SELECT card_id AS id FROM child_links WHERE parent_id = @card_id::bigint
    UNION ALL
    SELECT l.card_id FROM descendants d JOIN child_links l ON l.parent_id = d.id
)
SELECT count(*) FROM descendants d JOIN card_summaries s ON s.id = d.id
WHERE s.due_date <= current_date + 1 AND s.overdue;
