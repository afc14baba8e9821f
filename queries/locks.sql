-- name: LocksFind :one
SELECT touched_boards(@actor, @tables::text[], @ids::bigint[], @trees)::bigint[];

-- name: RowAuthorizeEditor :exec
SELECT authorize(@actor, board_of(@table_name::text, @id), 'editor', rtrim(@table_name::text, 's'));

-- name: LocksEvict :one
SELECT evict_lock_holders(@board_ids::bigint[], @silence::interval)::bigint;
