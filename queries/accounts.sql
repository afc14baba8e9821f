-- name: AccountGet :one
SELECT * FROM accounts WHERE id = @id;

-- name: AccountList :many
SELECT * FROM accounts
WHERE id = ANY ((SELECT account_page_ids(@query, @after_name, @after_id, @row_limit))::bigint[])
ORDER BY name_key, id;

-- name: AccountEdit :exec
SELECT edit_account(@credential_id, @user_id, sqlc.narg(email), sqlc.narg(is_admin), sqlc.narg(is_guest), sqlc.narg(active));

-- name: AccountHandOver :exec
SELECT hand_over_boards(@credential_id, @user_id, @heir_id);

-- name: ResetLinkCreate :one
SELECT create_reset_link(@credential_id, @user_id, @secret_hash)::timestamptz;

-- name: ResetLinkGetUser :one
SELECT user_of_reset_link(@secret_hash)::bigint;

-- name: ResetLinkUse :exec
SELECT use_reset_link(@secret_hash, @password_hash);
