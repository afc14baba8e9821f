-- name: IdentityJoin :exec
SELECT join_by_identity(@issuer, @subject, @email, @name, @invitation_hash, @admitted);

-- name: IdentityConnectByPassword :exec
SELECT connect_by_password(@issuer, @subject, @user_id, @hash_digest);

-- name: IdentityConnectByResetLink :exec
SELECT connect_by_reset_link(@issuer, @subject, @secret_hash);

-- name: IdentityGetUser :one
SELECT user_of_identity(@issuer, @subject)::bigint;

-- name: IdentityConfirm :exec
SELECT confirm_identity(@issuer, @subject, @user_id, @sealed_refresh_token);

-- Putting off its next check keeps other instances from using the same refresh token, which a provider may take for theft.
-- name: IdentityClaimForCheck :one
UPDATE identities SET next_check_at = clock_timestamp() + interval '10 minutes'
WHERE (issuer, subject) = (
    SELECT i.issuer, i.subject FROM identities i JOIN users u ON u.id = i.user_id
    WHERE i.issuer = @issuer AND i.next_check_at <= now() AND i.sealed_refresh_token IS NOT NULL AND u.deactivated_at IS NULL
    ORDER BY i.next_check_at
    LIMIT 1
    FOR UPDATE OF i SKIP LOCKED
)
RETURNING subject, user_id, confirmed_at, sealed_refresh_token;

-- name: IdentityFinishCheck :one
SELECT finish_identity_check(@issuer, @user_id, @confirmed_at, @refused, @sealed_refresh_token)::boolean;

-- name: IdentityLapseUnconfirmed :exec
UPDATE identities SET lapsed = true WHERE issuer = @issuer AND NOT lapsed AND confirmed_at < now() - interval '7 days';
