-- name: WatchSetCard :exec
SELECT set_card_watched(@actor, @card_id, @watching);

-- name: WatchSetBoard :exec
SELECT set_board_watched(@actor, @board_id, @watching);

-- These two find no row for a stranger.

-- name: WatchGetCard :one
SELECT coalesce(w.watching, b.user_id IS NOT NULL)::boolean AS watching
FROM cards c
JOIN board_access a ON a.board_id = c.board_id
LEFT JOIN card_watches w ON w.card_id = c.id AND w.user_id = a.user_id
LEFT JOIN board_watches b ON b.board_id = c.board_id AND b.user_id = a.user_id
WHERE c.id = @card_id AND a.user_id = @user_id AND NOT card_is_deleted(c.id);

-- name: WatchGetBoard :one
SELECT (b.user_id IS NOT NULL)::boolean AS watching
FROM board_access a LEFT JOIN board_watches b ON b.board_id = a.board_id AND b.user_id = a.user_id
WHERE a.board_id = @board_id AND a.user_id = @user_id;
