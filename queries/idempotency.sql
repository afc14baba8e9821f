-- name: IdempotencyClaim :execrows
INSERT INTO idempotency_keys (user_id, key, request_hash) VALUES (@user_id, @key, @request_hash) ON CONFLICT DO NOTHING;

-- name: IdempotencyGet :one
SELECT request_hash, reply FROM idempotency_keys WHERE user_id = @user_id AND key = @key;

-- name: IdempotencySetReply :exec
UPDATE idempotency_keys SET reply = @reply WHERE user_id = @user_id AND key = @key;
