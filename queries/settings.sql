-- name: SettingsGet :one
SELECT * FROM instance_settings;

-- name: SettingsEdit :exec
SELECT edit_settings(@credential_id, @patch);
