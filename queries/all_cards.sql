-- The queries that take board_ids trust the caller to have them from AllCardsBoards, in the same snapshot.

-- name: AllCardsBoards :one
SELECT chosen_board_ids(@user_id, @choice)::bigint[];

-- name: AllCardsPage :many
SELECT sqlc.embed(s), b.name AS board_name, today_in(b.time_zone)::date AS board_today, col.name AS column_name, false AS column_archived
FROM unnest(all_card_ids(@board_ids::bigint[], @user_id, @filter, @sort, sqlc.narg(after_key), sqlc.narg(after_id), @page_size))
    WITH ORDINALITY AS page (id, n)
JOIN card_summaries s ON s.id = page.id
JOIN boards b ON b.id = s.board_id
JOIN columns col ON col.id = s.column_id
ORDER BY page.n;

-- Those of the users who share a board with the reader.
-- name: AllCardsPeople :many
SELECT u.id, u.name, u.handle, u.is_guest, u.picture_id FROM users u
WHERE u.id = ANY (@user_ids::bigint[]) AND EXISTS (
    SELECT FROM board_access mine JOIN members theirs ON theirs.board_id = mine.board_id
    WHERE mine.user_id = @reader_id AND theirs.user_id = u.id)
ORDER BY u.id;

-- name: AllCardsLabels :many
SELECT min(l.name)::text AS name FROM labels l
WHERE l.board_id = ANY (@board_ids::bigint[]) AND fold_text(l.name) LIKE like_pattern(fold_text(@query))
GROUP BY lower(l.name COLLATE "und-x-icu")
ORDER BY fold_text(min(l.name)) <> fold_text(@query), fold_text(min(l.name)) COLLATE "C"
LIMIT @row_limit;
