-- name: LocksFind :one
SELECT touched_boards(@actor, @tables::text[], @ids::bigint[], @trees)::bigint[];

-- An id of 0 is none. Most writes start from one board, and a card with no parent leads to no other.
-- name: LocksFindEach :many
SELECT (CASE WHEN c.parent_id IS NULL AND (c.board_id = col.board_id) IS NOT FALSE
    THEN ARRAY(SELECT a.board_id FROM board_access a WHERE a.board_id = coalesce(c.board_id, col.board_id) AND a.user_id = asked.actor)
    ELSE touched_boards(asked.actor, '{cards,columns}', ARRAY[c.id, col.id], false) END)::bigint[]
FROM unnest(@actors::bigint[]) WITH ORDINALITY AS asked (actor, n)
LEFT JOIN LATERAL (SELECT id, board_id, parent_id FROM cards WHERE id = (@card_ids::bigint[])[asked.n] OFFSET 0) c ON true
LEFT JOIN LATERAL (SELECT id, board_id FROM columns WHERE id = (@column_ids::bigint[])[asked.n] OFFSET 0) col ON true
ORDER BY asked.n;

-- name: RowAuthorizeEditor :exec
SELECT authorize(@actor, board_of(@table_name::text, @id), 'editor', rtrim(@table_name::text, 's'));

-- name: LocksEvict :one
SELECT evict_lock_holders(@board_ids::bigint[], @silence::interval)::bigint;
