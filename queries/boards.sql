-- name: BoardCreate :one
SELECT create_board(@actor, @name, @time_zone)::bigint;

-- Also the access check of every read that goes on to list a board's contents.
-- name: BoardGet :one
SELECT b.id, b.name, b.time_zone, b.rollup, today_in(b.time_zone)::date AS today, b.rev, b.archived_at, m.role,
       EXISTS (SELECT FROM public_links l WHERE l.board_id = b.id) AS has_public_link
FROM boards b JOIN board_access m ON m.board_id = b.id
WHERE b.id = @board_id AND m.user_id = @user_id;

-- name: BoardList :many
SELECT b.id, b.name, b.archived_at, m.role,
       (SELECT coalesce(sum(card_count), 0) FROM counted_columns c WHERE c.board_id = b.id AND c.archived_at IS NULL)::bigint AS card_count,
       (SELECT count(*) FROM members others WHERE others.board_id = b.id) AS member_count
FROM boards b JOIN board_access m ON m.board_id = b.id
WHERE m.user_id = @user_id
ORDER BY fold_text(b.name) COLLATE "C", b.id;

-- name: BoardEdit :exec
SELECT edit_board(@actor, @board_id, @patch);

-- name: BoardSetArchived :exec
SELECT set_board_archived(@actor, @board_id, @archived);

-- name: BoardDelete :exec
SELECT delete_board(@actor, @board_id);
