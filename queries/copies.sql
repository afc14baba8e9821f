-- name: CardCopy :one
SELECT copy_card(@actor, @card_id, sqlc.narg(column_id), sqlc.narg(title), @with_children)::bigint;

-- name: ColumnCopy :one
SELECT copy_column(@actor, @column_id, sqlc.narg(name), @with_cards)::bigint;

-- name: BoardListTemplates :many
SELECT b.id, b.name, p.description
FROM board_profiles p JOIN boards b ON b.id = p.board_id
WHERE p.is_template AND b.archived_at IS NULL AND may_copy_board(@user_id, b.id)
ORDER BY fold_text(b.name), b.id LIMIT 100;

-- The cards are those that a copy would have.
-- name: BoardGetForCopy :one
SELECT (SELECT coalesce(sum(card_count), 0) FROM counted_columns c WHERE c.board_id = b.id AND c.archived_at IS NULL)::bigint AS cards
FROM boards b WHERE b.id = @board_id AND may_copy_board(@user_id, b.id);

-- name: ExportListShownCards :many
SELECT c.id, c.number, octet_length(c.description)::integer AS size
FROM columns col JOIN memberships m ON m.column_id = col.id JOIN cards c ON c.id = m.card_id
WHERE col.board_id = @board_id AND col.archived_at IS NULL AND m.left_at IS NULL
ORDER BY col.position, col.id, m.position, c.id;
