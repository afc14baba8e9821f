-- name: PictureSet :one
SELECT set_picture(@credential_id, @media_type, @bytes)::bigint;

-- name: PictureRemove :exec
SELECT set_picture(@credential_id, NULL, NULL);

-- name: PictureGet :one
SELECT p.media_type, p.bytes FROM pictures p JOIN users u ON u.picture_id = p.id WHERE p.id = @id AND can_see_user(@user_id, u.id);
