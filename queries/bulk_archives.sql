-- name: BulkArchiveStart :one
SELECT start_bulk_archive(@actor, @column_id, @filter)::bigint;

-- name: BulkArchiveUndo :exec
SELECT undo_bulk_archive(@actor, @id);

-- name: BulkArchiveAdvance :exec
SELECT advance_bulk_archive(@id);

-- name: BulkArchiveGet :one
SELECT a.id, a.column_id, a.state::text AS state, a.total, a.archived, a.restored, a.refusal
FROM bulk_archives a JOIN board_access m ON m.board_id = a.board_id AND m.user_id = @user_id
WHERE a.id = @id;

-- name: BulkArchiveListRunning :many
SELECT id, board_id FROM bulk_archives WHERE state IN ('archiving', 'restoring') ORDER BY id;
