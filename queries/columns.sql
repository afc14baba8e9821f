-- name: ColumnCreate :one
SELECT create_column(@actor, @board_id, @name, @kind)::bigint;

-- Access is a subquery, since a join would go through all the user's boards.
-- name: ColumnGet :one
SELECT sqlc.embed(c), b.rev
FROM counted_columns c JOIN boards b ON b.id = c.board_id
WHERE c.id = @column_id AND c.deleted_at IS NULL
  AND (SELECT true FROM board_access m WHERE m.board_id = c.board_id AND m.user_id = @user_id);

-- name: ColumnList :many
SELECT * FROM counted_columns WHERE board_id = @board_id AND deleted_at IS NULL ORDER BY position, id;

-- name: ColumnEdit :exec
SELECT edit_column(@actor, @column_id, @patch);

-- name: ColumnMove :exec
SELECT move_column(@actor, @column_id, sqlc.narg(before_id), sqlc.narg(after_id));

-- name: ColumnRevertMove :exec
SELECT revert_column_move(@actor, @column_id, @from_order::bigint[], @to_order::bigint[]);

-- The ids of all the columns on this one's board.
-- name: ColumnListOrder :many
SELECT c.id FROM columns c
WHERE c.board_id = (SELECT board_id FROM columns own WHERE own.id = @column_id) AND c.deleted_at IS NULL
ORDER BY c.position, c.id;

-- name: ColumnSetArchived :exec
SELECT set_column_archived(@actor, @column_id, @archived);

-- name: ColumnDelete :exec
SELECT delete_column(@actor, @column_id);
