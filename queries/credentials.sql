-- name: SessionStart :exec
SELECT start_session(@user_id, @hash_digest, sqlc.narg(issuer), @subject, @code_shown, @secret_hash);

-- name: SessionStartWithCode :one
SELECT start_session_with_code(@user_id, @hash_digest, sqlc.narg(issuer), @subject, sqlc.narg(step), @recovery_hash, @secret_hash)::text;

-- name: SessionRenew :one
UPDATE credentials SET expires_at = session_expiry(user_id, issuer, clock_timestamp()), last_used_at = clock_timestamp(),
    user_agent = @user_agent, address = @address
WHERE secret_hash = @secret_hash AND kind = 'session' AND expires_at > clock_timestamp()
RETURNING id, user_id, paused, expires_at;

-- name: SessionFindEach :many
SELECT (asked.n - 1)::integer AS index, c.user_id, c.paused
FROM unnest(@ids::bigint[]) WITH ORDINALITY AS asked (id, n) JOIN credentials c ON c.id = asked.id
WHERE c.expires_at > now();

-- name: SessionIsFromProvider :one
SELECT EXISTS (SELECT FROM credentials WHERE secret_hash = @secret_hash AND user_id = @user_id AND issuer = @issuer AND expires_at > now());

-- name: CredentialListStanding :many
SELECT id, user_id FROM credentials WHERE id = ANY (@ids::bigint[]) AND expires_at > now() AND NOT paused;

-- Ranks are negative: the current session has the lowest, and then the newest.
-- name: SessionList :many
SELECT * FROM (
    SELECT c.id, c.user_agent, c.address, c.created_at, (c.issuer IS NOT NULL)::boolean AS by_sign_on,
           coalesce(c.last_used_at, c.created_at)::timestamptz AS last_used_at,
           (CASE WHEN c.id = @credential_id THEN -9223372036854775807 ELSE -c.id END)::bigint AS rank
    FROM credentials c WHERE c.user_id = @user_id AND c.kind = 'session' AND c.expires_at > now()
) sessions
WHERE @after_rank::bigint = 0 OR rank > @after_rank
ORDER BY rank
LIMIT @row_limit;

-- name: SessionEnd :exec
SELECT end_session(@credential_id, @session_id);

-- name: SessionEndOthers :exec
SELECT end_other_sessions(@credential_id);

-- name: SessionDelete :exec
DELETE FROM credentials WHERE kind = 'session' AND (id = @id OR secret_hash = @secret_hash);

-- name: SignInWait :one
SELECT sign_in_wait(@email, @address)::integer;

-- name: SignInRecordFailure :exec
SELECT record_sign_in_failure(@email, @address);
