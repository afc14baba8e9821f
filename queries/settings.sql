-- name: SettingsGet :one
SELECT * FROM instance_settings;

-- name: SettingsEdit :exec
SELECT edit_settings(@credential_id, @patch);

-- name: SettingsRequireSecondFactor :exec
UPDATE instance_settings SET require_second_factor = @required;
