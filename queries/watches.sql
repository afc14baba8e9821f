-- name: WatchSetCard :exec
SELECT set_card_watched(@actor, @card_id, @watching);

-- name: WatchSetBoard :exec
SELECT set_board_watched(@actor, @board_id, @watching);

-- These two find no row for a stranger.

-- name: WatchGetCard :one
SELECT watching FROM card_watchers WHERE card_id = @card_id AND user_id = @user_id AND NOT card_is_deleted(card_id);

-- name: WatchGetBoard :one
SELECT (b.user_id IS NOT NULL)::boolean AS watching
FROM board_access a LEFT JOIN board_watches b ON b.board_id = a.board_id AND b.user_id = a.user_id
WHERE a.board_id = @board_id AND a.user_id = @user_id;
