-- name: FieldCreate :one
SELECT create_field(@actor, @board_id, @name, @type, @options::text[], @on_face)::bigint;

-- name: FieldGet :one
SELECT * FROM field_summaries WHERE id = @id;

-- name: FieldList :many
SELECT * FROM field_summaries WHERE board_id = @board_id ORDER BY id;

-- name: FieldEdit :exec
SELECT edit_field(@actor, @field_id, @patch);

-- name: FieldSetRemoved :exec
SELECT set_field_removed(@actor, @field_id, @removed);

-- name: FieldCountUse :one
SELECT count_field_use(f.id, NULL, @most)::bigint
FROM custom_fields f JOIN board_access m ON m.board_id = f.board_id WHERE f.id = @field_id AND m.user_id = @user_id;

-- name: FieldListRemoved :many
SELECT f.id AS field_id, f.name AS field_name, 0::bigint AS option_id, ''::text AS option_name, f.removed_at::timestamptz AS removed_at
FROM custom_fields f WHERE f.board_id = @board_id AND f.removed_at IS NOT NULL
UNION ALL
SELECT f.id, f.name, o.id, o.name, o.removed_at
FROM field_options o JOIN custom_fields f ON f.id = o.field_id
WHERE o.board_id = @board_id AND o.removed_at IS NOT NULL AND f.removed_at IS NULL
ORDER BY removed_at DESC LIMIT 100;

-- name: FieldOptionAdd :one
SELECT add_field_option(@actor, @field_id, @name)::bigint;

-- name: FieldOptionGet :one
SELECT id, name FROM field_options WHERE id = @id;

-- name: FieldOptionRename :exec
SELECT rename_field_option(@actor, @option_id, @name);

-- name: FieldOptionSetRemoved :exec
SELECT set_field_option_removed(@actor, @option_id, @removed);

-- name: FieldOptionCountUse :one
SELECT count_field_use(o.field_id, o.key, @most)::bigint
FROM field_options o JOIN board_access m ON m.board_id = o.board_id WHERE o.id = @option_id AND m.user_id = @user_id;
