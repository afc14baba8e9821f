-- name: LinkAdd :exec
SELECT link_cards(@actor, @card_id, @kind::link_kind, @other_id);

-- name: LinkRemove :exec
SELECT unlink_cards(@actor, @card_id, @kind::link_kind, @other_id);

-- Only ids and states, which both ends of a link may see.
-- name: LinkList :many
SELECT l.kind::text AS kind, l.other_id AS id, l.blocking FROM card_links l WHERE l.card_id = @card_id::bigint
UNION ALL
SELECT CASE l.kind WHEN 'blocked_by' THEN 'blocks' WHEN 'duplicate_of' THEN 'duplicated_by' ELSE 'related' END, l.card_id, l.blocking
FROM card_links l WHERE l.other_id = @card_id::bigint
ORDER BY 1, 2;

-- name: LinkListBlockers :many
SELECT l.card_id, l.other_id AS blocker_id, l.blocking FROM card_links l
WHERE l.kind = 'blocked_by' AND (l.card_id = ANY (@card_ids::bigint[]) OR l.other_id = ANY (@card_ids::bigint[]))
  AND can_see_card(@user_id, l.card_id) AND can_see_card(@user_id, l.other_id)
ORDER BY 1, 2;

-- name: ExportLinks :many
SELECT card_id, kind, other_id FROM card_links WHERE card_id = ANY (@ids::bigint[]);

-- name: ImportLinks :exec
SELECT import_links(@board_id, @card_ids::bigint[], @kinds::text[], @other_ids::bigint[]);
