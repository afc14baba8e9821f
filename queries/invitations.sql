-- name: InvitationCreate :one
SELECT create_invitation(@credential_id, @secret_hash, sqlc.narg(board_id), @role)::bigint;

-- name: InvitationCreateForSetup :execrows
INSERT INTO invitations (secret_hash) SELECT @secret_hash WHERE NOT EXISTS (SELECT FROM users WHERE is_admin);

-- name: InvitationGet :one
SELECT * FROM open_invitations WHERE secret_hash = @secret_hash;

-- Another admin's invitation does not show the name of a board that the caller is not on.
-- name: InvitationList :many
SELECT sqlc.embed(i), EXISTS (SELECT FROM board_access m WHERE m.board_id = i.board_id AND m.user_id = @user_id) AS board_visible
FROM open_invitations i WHERE i.invited_by IS NOT NULL ORDER BY i.id DESC;

-- name: InvitationAccept :one
SELECT accept_invitation(@secret_hash, @email, @name, @password_hash)::bigint;

-- name: InvitationAcceptAsUser :one
SELECT accept_invitation_as_user(@credential_id, @secret_hash)::bigint;

-- name: InvitationDelete :exec
SELECT withdraw_invitation(@credential_id, @invitation_id);
