-- name: PurgeListBoards :many
SELECT id FROM boards WHERE deleted_at IS NOT NULL
UNION
SELECT board_id FROM counted_columns WHERE deleted_at IS NOT NULL AND card_count > 0;

-- name: PurgeStep :exec
SELECT purge_step(@board_id);
