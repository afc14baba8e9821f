-- name: SecondFactorGetKey :one
SELECT sealed_key FROM second_factors WHERE user_id = @user_id;

-- name: SecondFactorSet :exec
SELECT set_second_factor(@credential_id, @sealed_key, @step, @recovery_hashes::bytea[]);

-- name: SecondFactorRemove :exec
SELECT remove_second_factor(@credential_id);

-- name: SecondFactorReset :exec
SELECT reset_second_factor(@user_id);

-- name: SecondFactorResetAsAdmin :exec
SELECT reset_second_factor_as_admin(@credential_id, @user_id);

-- name: RecoveryCodesReplace :exec
SELECT replace_recovery_codes(@credential_id, @recovery_hashes::bytea[]);

-- name: CodeUse :one
SELECT use_code(@user_id, sqlc.narg(step), @recovery_hash)::text;

-- name: CodeWait :one
SELECT coalesce(code_wait(@user_id), 0)::integer;
