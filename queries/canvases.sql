-- name: CanvasCreate :one
SELECT create_canvas(@actor, @board_id, @title, @scene)::bigint;

-- name: CanvasGet :one
SELECT sqlc.embed(s), c.scene
FROM canvas_summaries s JOIN canvases c ON c.id = s.id JOIN board_access m ON m.board_id = c.board_id
WHERE s.id = @canvas_id AND m.user_id = @user_id;

-- Trusts the caller to have checked access in the same snapshot.
-- name: CanvasList :many
SELECT * FROM canvas_summaries WHERE board_id = @board_id ORDER BY fold_text(title) COLLATE "C", id;

-- name: CanvasSave :exec
SELECT save_canvas(@actor, @canvas_id, @token, @version, sqlc.narg(title), @scene);

-- name: CanvasSetArchived :exec
SELECT set_canvas_archived(@actor, @canvas_id, @archived);

-- name: CanvasDelete :exec
SELECT delete_canvas(@actor, @canvas_id);

-- name: LeaseTake :exec
SELECT take_lease(@actor, @canvas_id, @token);

-- name: LeaseRelease :exec
SELECT release_lease(@actor, @canvas_id, @token);

-- A free canvas has a row too, whose lease expires now.
-- name: LeaseGet :one
SELECT l.token, u.id AS holder_id, u.name AS holder_name, u.handle AS holder_handle, u.is_guest AS holder_is_guest,
       u.picture_id AS holder_picture_id, c.version,
       coalesce(l.expires_at, clock_timestamp())::timestamptz AS expires_at,
       coalesce(extract(epoch FROM l.expires_at - clock_timestamp()) * 1000, 0)::bigint AS expires_in_ms
FROM canvases c
JOIN board_access m ON m.board_id = c.board_id AND m.user_id = @user_id
LEFT JOIN leases l ON l.canvas_id = c.id AND l.expires_at > clock_timestamp()
LEFT JOIN users u ON u.id = l.holder_id
WHERE c.id = @canvas_id;
