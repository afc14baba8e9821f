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

-- name: UserSearch :many
SELECT u.id, u.name, u.handle, u.is_guest, u.picture_id
FROM unnest(found_user_ids(@actor, @query, 20)) WITH ORDINALITY AS found (id, n) JOIN users u ON u.id = found.id
ORDER BY found.n;

-- name: UserAdminExists :one
SELECT EXISTS (SELECT FROM users WHERE is_admin);

-- name: UserAuthorizeAdmin :exec
SELECT authorize_admin(@actor);

-- name: UserRefuseGuest :exec
SELECT refuse_guest(@actor, @action);
