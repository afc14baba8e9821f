-- name: LocksFind :one
SELECT touched_boards(@actor, @tables::text[], @ids::bigint[], @trees)::bigint[];

-- An id of 0 is none.
-- name: LocksFindEach :many
SELECT touched_boards(actor, '{cards,columns}', ARRAY[(@card_ids::bigint[])[n], (@column_ids::bigint[])[n]], false)::bigint[]
FROM unnest(@actors::bigint[]) WITH ORDINALITY AS asked (actor, n) ORDER BY n;

-- name: RowAuthorizeEditor :exec
SELECT authorize(@actor, board_of(@table_name::text, @id), 'editor', rtrim(@table_name::text, 's'));

-- name: LocksEvict :one
SELECT evict_lock_holders(@board_ids::bigint[], @silence::interval)::bigint;
