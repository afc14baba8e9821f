-- Writes nothing if the password changed while it was being checked.
-- name: SessionCreate :one
INSERT INTO credentials (user_id, secret_hash, expires_at)
SELECT u.id, @secret_hash, clock_timestamp() + @lifetime::interval
FROM users u WHERE u.id = @user_id AND u.password_hash = @password_hash AND u.deactivated_at IS NULL
FOR SHARE
RETURNING id;

-- name: SessionRenew :one
UPDATE credentials SET expires_at = clock_timestamp() + @lifetime::interval
WHERE secret_hash = @secret_hash AND kind = 'session' AND expires_at > clock_timestamp()
RETURNING id, user_id;

-- name: SessionStands :one
SELECT EXISTS (SELECT FROM credentials WHERE id = @id AND user_id = @user_id AND expires_at > now());

-- name: CredentialListStanding :many
SELECT id, user_id FROM credentials WHERE id = ANY (@ids::bigint[]) AND expires_at > now();

-- name: SessionDelete :exec
DELETE FROM credentials WHERE kind = 'session' AND (id = @id OR secret_hash = @secret_hash);

-- name: SignInWait :one
SELECT sign_in_wait(@email, @address)::integer;

-- name: SignInRecordFailure :exec
SELECT record_sign_in_failure(@email, @address);
