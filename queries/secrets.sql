-- name: SecretsGet :one
SELECT signing_key, channel FROM secrets WHERE only_row;
