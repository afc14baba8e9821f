-- name: SecretsGet :one
SELECT signing_key, sealing_key, channel FROM secrets WHERE only_row;

-- name: SealedList :many
SELECT board_id, sealed_secret AS sealed, false AS is_token FROM webhooks
UNION ALL
SELECT board_id, sealed_token, true FROM trackers;

-- name: SealedReplace :exec
-- A sealed value has a random nonce in it, so it names one row of one table.
WITH webhook AS (
    UPDATE webhooks w SET sealed_secret = @resealed WHERE w.board_id = @board_id AND w.sealed_secret = @sealed
)
UPDATE trackers t SET sealed_token = @resealed WHERE t.board_id = @board_id AND t.sealed_token = @sealed;
