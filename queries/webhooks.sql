-- name: WebhookCreate :one
SELECT * FROM create_webhook(@actor, @board_id, @url, @sealed_url, @format, @events::text[], @sealed_secret);

-- name: WebhookAuthorizeBoard :exec
SELECT authorize(@actor, @board_id, 'owner', 'board', true);

-- name: WebhookAuthorize :exec
SELECT authorize_webhook(@actor, @webhook_id, 'webhook');

-- name: WebhookList :many
SELECT * FROM webhooks WHERE board_id = @board_id ORDER BY id;

-- name: WebhookGet :one
SELECT * FROM webhooks WHERE id = @id;

-- name: WebhookEdit :one
SELECT * FROM edit_webhook(@actor, @webhook_id, sqlc.narg(url), sqlc.narg(sealed_url), sqlc.narg(format), sqlc.narg(events)::text[], sqlc.narg(paused));

-- name: WebhookListUnsealed :many
SELECT id, board_id, url FROM webhooks WHERE sealed_url IS NULL;

-- name: WebhookSealAddress :exec
UPDATE webhooks SET url = @url, sealed_url = @sealed_url WHERE id = @id AND sealed_url IS NULL;

-- name: WebhookDelete :exec
SELECT delete_webhook(@actor, @webhook_id);

-- name: WebhookWakeOverdue :exec
SELECT wake_webhook(w.id, now()) FROM webhooks w
JOIN record_cursors c ON c.webhook_id = w.id
JOIN boards b ON b.id = w.board_id
WHERE c.rev <= coalesce(w.paused_rev, b.rev)
   OR NOT w.paused AND (SELECT min(next_attempt_at) FROM webhook_deliveries WHERE webhook_id = w.id AND next_attempt_at IS NOT NULL) <= now();

-- name: WebhookListBehind :many
SELECT w.id FROM record_cursors c JOIN webhooks w ON w.id = c.webhook_id
WHERE c.id = ANY (ARRAY(SELECT cursors_behind('webhook'))) AND (NOT w.paused OR c.rev <= w.paused_rev);

-- A webhook that is behind will be found again, and needs no job.
-- name: WebhookHandOver :exec
SELECT wake_webhook(c.webhook_id, now()) FROM record_cursors c JOIN boards b ON b.id = c.board_id
WHERE c.webhook_id = @webhook_id::bigint AND c.rev > b.rev;

-- name: WebhookAdvance :one
SELECT advance_webhook(@webhook_id)::boolean;

-- name: DeliveryList :many
SELECT * FROM webhook_deliveries WHERE webhook_id = @webhook_id AND id < @before_id ORDER BY id DESC LIMIT @page_size;

-- name: DeliveryRepeat :one
SELECT * FROM redeliver(@actor, @delivery_id);

-- name: DeliveryCreateTest :one
SELECT * FROM test_webhook(@actor, @webhook_id);

-- name: DeliveryClaim :one
SELECT * FROM claim_delivery(@webhook_id, @public_url);

-- name: DeliveryFinish :exec
SELECT finish_delivery(@delivery_id, @attempt, @sealed_url, sqlc.narg(status), sqlc.narg(error), @retry_after::interval, @duration_ms);

-- name: DeliveryDeleteOld :execrows
DELETE FROM webhook_deliveries
WHERE id = ANY (ARRAY(SELECT id FROM webhook_deliveries WHERE created_at < now() - interval '14 days' LIMIT 5000));
