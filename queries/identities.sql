-- name: IdentityJoin :exec
SELECT join_by_identity(@issuer, @subject, @email, @name, @invitation_hash, @admitted);

-- name: IdentityConnectByPassword :exec
SELECT connect_by_password(@issuer, @subject, @user_id, @hash_digest);

-- name: IdentityConnectByResetLink :exec
SELECT connect_by_reset_link(@issuer, @subject, @secret_hash);

-- name: IdentitySignOn :one
SELECT sign_on(@issuer, @subject, @secret_hash, @lifetime::interval)::bigint;
