-- name: SecretsGet :one
SELECT signing_key, sealing_key, channel FROM secrets WHERE only_row;

-- name: SealedList :many
SELECT 'webhook'::text AS kind, board_id AS owner_id, sealed_secret AS sealed, ''::text AS server_url FROM webhooks
UNION ALL
SELECT 'webhook address', board_id, sealed_url, '' FROM webhooks WHERE sealed_url IS NOT NULL
UNION ALL
SELECT 'tracker', board_id, sealed_token, server_url FROM trackers
UNION ALL
SELECT 'public link', board_id, sealed_secret, '' FROM public_links
UNION ALL
SELECT 'second factor', user_id, sealed_key, '' FROM second_factors
UNION ALL
SELECT 'refresh token', user_id, sealed_refresh_token, '' FROM identities WHERE sealed_refresh_token IS NOT NULL;

-- name: SealedReplace :exec
-- A sealed value has a random nonce in it, so it names one row of one table.
WITH webhook AS (
    UPDATE webhooks w SET sealed_secret = @resealed WHERE w.board_id = @owner_id AND w.sealed_secret = @sealed
), webhook_address AS (
    UPDATE webhooks w SET sealed_url = @resealed WHERE w.board_id = @owner_id AND w.sealed_url = @sealed
), public_link AS (
    UPDATE public_links l SET sealed_secret = @resealed WHERE l.board_id = @owner_id AND l.sealed_secret = @sealed
), second_factor AS (
    UPDATE second_factors f SET sealed_key = @resealed WHERE f.user_id = @owner_id AND f.sealed_key = @sealed
), refresh_token AS (
    UPDATE identities i SET sealed_refresh_token = @resealed WHERE i.user_id = @owner_id AND i.sealed_refresh_token = @sealed
)
UPDATE trackers t SET sealed_token = @resealed WHERE t.board_id = @owner_id AND t.sealed_token = @sealed;
