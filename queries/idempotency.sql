-- name: IdempotencyStore :exec
INSERT INTO idempotency_keys (user_id, key, operation, request_hash, reply) VALUES (@user_id, @key, @operation::text, @request_hash, @reply);

-- name: IdempotencyGet :one
SELECT reply, (request_hash = @request_hash AND coalesce(operation = @operation::text, true))::boolean AS same_request
FROM idempotency_keys WHERE user_id = @user_id AND key = @key;
