-- name: LocksFind :one
SELECT touched_boards(@actor, @board_id, @column_ids::bigint[], @card_ids::bigint[], @label_id, @comment_id, @note_id, @canvas_id, @trees)::bigint[];

-- name: LocksTake :exec
SELECT lock_boards(@board_ids::bigint[]);

-- name: LocksTakeAlone :one
SELECT lock_out_other_writers()::boolean;

-- name: LocksRelease :exec
SELECT pg_advisory_unlock_all();

-- name: LocksEvict :one
SELECT evict_lock_holders(@board_ids::bigint[], @silence::interval)::bigint;
