-- name: SecretsGet :one
SELECT signing_key, sealing_key, channel FROM secrets WHERE only_row;
