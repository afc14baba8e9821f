-- Which of these credentials may still watch the board, and its revision: 0 once it is gone.
-- name: RoomCheck :one
WITH standing AS (
    SELECT s.id, s.user_id, s.board_ids FROM credentials s
    WHERE s.id = ANY (@credential_ids::bigint[]) AND s.expires_at > now() AND NOT s.paused
)
SELECT coalesce((SELECT rev FROM boards WHERE boards.id = @board_id), 0)::bigint AS rev, current_epoch()::text AS epoch,
       ARRAY(SELECT id FROM standing)::bigint[] AS signed_in,
       ARRAY(SELECT s.id FROM standing s JOIN board_access m ON m.user_id = s.user_id AND m.board_id = @board_id
             WHERE s.board_ids IS NULL OR m.board_id = ANY (s.board_ids))::bigint[] AS admitted;

-- RoomCheck for visitors, whose links stand for credentials.
-- name: RoomCheckLink :one
SELECT coalesce((SELECT rev FROM boards WHERE boards.id = @board_id), 0)::bigint AS rev, current_epoch()::text AS epoch,
       ARRAY(SELECT l.id FROM open_public_links l WHERE l.board_id = @board_id)::bigint[] AS admitted;

-- Which of these boards each credential may see. A token that is limited to some boards is no admin's.
-- name: DigestAccess :many
SELECT s.id AS credential_id, (u.is_admin AND s.board_ids IS NULL)::boolean AS is_admin,
       ARRAY(SELECT m.board_id FROM board_access m
             WHERE m.user_id = s.user_id AND m.board_id + 0 = ANY (@board_ids::bigint[]) -- + 0 reads the user's few boards
               AND (s.board_ids IS NULL OR m.board_id = ANY (s.board_ids)))::bigint[] AS board_ids
FROM credentials s JOIN users u ON u.id = s.user_id
WHERE s.id = ANY (@credential_ids::bigint[]) AND s.expires_at > now() AND NOT s.paused;

-- name: RoomLeases :many
SELECT l.canvas_id FROM leases l JOIN canvases c ON c.id = l.canvas_id WHERE c.board_id = @board_id AND l.expires_at > now();

-- name: PresenceReport :exec
SELECT report_presence(@room, @board_id, @user_ids::bigint[], @ttl::interval);

-- name: PresenceList :many
SELECT m.user_id FROM board_access m
WHERE m.board_id = @board_id
  AND EXISTS (SELECT FROM presence p WHERE p.board_id = m.board_id AND p.expires_at > now() AND m.user_id = ANY (p.user_ids))
ORDER BY m.user_id;

-- name: ListenerProbe :exec
SELECT pg_notify(@channel, '');
