-- name: OpenBoardList :many
SELECT * FROM open_boards b
WHERE (SELECT true FROM board_access m WHERE m.board_id = b.id AND m.user_id = @user_id) IS NULL -- a join would go through all their boards
  AND fold_text(b.name || ' ' || b.description) LIKE ALL (SELECT like_pattern(word) FROM regexp_split_to_table(fold_text(@query), '\s+') word)
  AND (b.name_key, b.id) > (@last_name::text, @last_id::bigint)
ORDER BY b.name_key, b.id
LIMIT @page_size;

-- name: OpenBoardGet :one
SELECT * FROM open_boards WHERE id = @id;

-- name: OpenBoardJoin :exec
SELECT join_open_board(@actor, @board_id);
