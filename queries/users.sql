-- name: UserCreate :one
SELECT create_user(@email, @name, @password_hash, @is_admin)::bigint;

-- name: UserGet :one
SELECT * FROM users WHERE id = @id;

-- name: UserGetByEmail :one
SELECT * FROM users WHERE lower(email) = lower(@email) AND deactivated_at IS NULL;

-- A deactivated user too, who is told so once their password has been checked.
-- name: UserGetForSignIn :one
SELECT * FROM users WHERE lower(email) = lower(@email);

-- name: UserSetPassword :execrows
SELECT set_password(id, @password_hash) FROM users WHERE lower(email) = lower(@email);

-- name: UserChangePassword :exec
SELECT change_password(@credential_id, @old_hash, @new_hash, @keep_api_tokens);

-- name: UserRename :exec
SELECT rename_user(@credential_id, @name);

-- name: UserAuthorizeSession :exec
SELECT authorize_session(@credential_id);

-- An address must be given whole, so that this reveals nobody's.
-- name: UserSearch :many
SELECT id, name, handle, is_guest, picture_id FROM users
WHERE deactivated_at IS NULL
  AND (lower(email) = lower(@query) OR fold_text(name || ' @' || handle) LIKE like_pattern(fold_text(@query)))
  AND can_see_user(@actor, id)
ORDER BY fold_text(name), id
LIMIT 20;

-- name: UserAdminExists :one
SELECT EXISTS (SELECT FROM users WHERE is_admin);

-- name: UserAuthorizeAdmin :exec
SELECT authorize_admin(@actor);

-- name: UserRefuseGuest :exec
SELECT refuse_guest(@actor, @action);
