-- name: TokenCreate :one
SELECT create_api_token(@credential_id, @secret_hash, @name, @scope, sqlc.narg(expires_at), sqlc.narg(board_ids)::bigint[])::bigint;

-- name: TokenGet :one
SELECT * FROM api_tokens WHERE id = @id;

-- name: TokenList :many
SELECT * FROM api_tokens WHERE user_id = @user_id ORDER BY id DESC;

-- name: TokenDelete :exec
SELECT revoke_api_token(@credential_id, @token_id);

-- Notes the use at most once an hour, so that reading stays free of writes.
-- name: TokenUse :one
WITH token AS (
    SELECT c.id, c.user_id, c.name, c.kind, c.expires_at, c.board_ids, c.paused FROM credentials c
    WHERE c.secret_hash = @secret_hash AND c.kind IN ('read', 'write') AND c.expires_at > now()
), noted AS (
    UPDATE credentials SET last_used_at = now()
    WHERE id = (SELECT id FROM token) AND coalesce(last_used_at, '-infinity') < now() - interval '1 hour'
)
SELECT id, user_id, name, (kind = 'read')::boolean AS read_only, expires_at, board_ids, paused FROM token;
