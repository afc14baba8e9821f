-- name: InvitationCreate :exec
SELECT create_invitation(@credential_id, @secret_hash, sqlc.narg(board_id), @role, sqlc.narg(team_id), @maintainer, @is_guest);

-- name: InvitationCreateForAddresses :many
SELECT i.outcome::text AS outcome, coalesce(i.invitation_id, 0)::bigint AS invitation_id
FROM invite_addresses(@credential_id, @emails::text[], @secret_hashes::bytea[], sqlc.narg(board_id), @role, sqlc.narg(team_id), @maintainer, @is_guest, @by_mail)
    AS i (outcome, invitation_id);

-- name: InvitationCreateForSetup :execrows
INSERT INTO invitations (secret_hash) SELECT @secret_hash WHERE NOT EXISTS (SELECT FROM users WHERE is_admin);

-- name: InvitationRenew :exec
SELECT renew_invitation(@credential_id, @invitation_id, @secret_hash, @by_mail);

-- name: InvitationGet :one
SELECT * FROM open_invitations WHERE secret_hash = @secret_hash;

-- Another admin's invitation does not show the name of a board that the caller is not on.
-- name: InvitationList :many
SELECT sqlc.embed(i), EXISTS (SELECT FROM board_access m WHERE m.board_id = i.board_id AND m.user_id = @user_id) AS board_visible
FROM open_invitations i WHERE i.invited_by IS NOT NULL ORDER BY i.id DESC;

-- name: InvitationAuthorizeBoard :exec
SELECT authorize(@actor, @board_id, 'owner', 'board', true);

-- name: InvitationListOfBoard :many
SELECT * FROM open_invitations WHERE id IN (SELECT i.id FROM invitations i WHERE i.board_id = @board_id::bigint) AND board_id IS NOT NULL ORDER BY id DESC;

-- name: InvitationAccept :one
SELECT accept_invitation(@secret_hash, @email, @name, @password_hash)::bigint;

-- name: InvitationAcceptAsUser :one
SELECT coalesce(accept_invitation_as_user(@credential_id, @secret_hash), 0)::bigint;

-- name: InvitationDelete :exec
SELECT withdraw_invitation(@credential_id, @invitation_id);

-- The boards that accepting it can change, in locking order.
-- name: InvitationListBoards :one
SELECT ARRAY(
    SELECT reached.board_id FROM invitations i, unnest(boards_of_teams(ARRAY[i.team_id]) || i.board_id) AS reached (board_id)
    WHERE i.secret_hash = @secret_hash AND reached.board_id IS NOT NULL GROUP BY 1 ORDER BY 1
)::bigint[];
