-- name: TokenCreate :one
SELECT create_api_token(@credential_id, @secret_hash, @name, @scope, sqlc.narg(expires_at), sqlc.narg(board_ids)::bigint[])::bigint;

-- name: TokenGet :one
SELECT * FROM api_tokens WHERE id = @id;

-- name: TokenList :many
SELECT * FROM api_tokens WHERE user_id = @user_id ORDER BY id DESC;

-- name: TokenDelete :exec
SELECT revoke_api_token(@credential_id, @token_id);

-- Notes each use at most once an hour, so that reading stays free of writes. It waits for no row, since other tokens would wait too.
-- name: TokenUseEach :many
WITH token AS (
    SELECT asked.n, c.id, c.user_id, c.name, c.kind, c.expires_at, c.board_ids, c.paused, c.last_used_at
    FROM unnest(@secret_hashes::bytea[]) WITH ORDINALITY AS asked (secret_hash, n) JOIN credentials c ON c.secret_hash = asked.secret_hash
    WHERE c.kind IN ('read', 'write') AND c.expires_at > now()
), noted AS (
    UPDATE credentials SET last_used_at = now()
    WHERE id = ANY (ARRAY(
        SELECT due.id FROM credentials due
        WHERE due.id = ANY (ARRAY(SELECT id FROM token WHERE coalesce(last_used_at, '-infinity') < now() - interval '1 hour'))
        FOR NO KEY UPDATE SKIP LOCKED))
)
SELECT (n - 1)::integer AS index, id, user_id, name, (kind = 'read')::boolean AS read_only, expires_at, board_ids, paused FROM token;
