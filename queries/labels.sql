-- name: LabelCreate :one
SELECT create_label(@actor, @board_id, @name, @color)::bigint;

-- name: LabelGet :one
SELECT * FROM labels WHERE id = @id;

-- name: LabelList :many
SELECT * FROM labels WHERE board_id = @board_id ORDER BY fold_text(name) COLLATE "C", id;

-- name: LabelEdit :exec
SELECT edit_label(@actor, @label_id, @patch);

-- name: LabelDelete :exec
SELECT delete_label(@actor, @label_id);
