-- name: PublicLinkCreate :exec
SELECT create_public_link(@actor, @board_id, @secret_hash, @sealed_secret, @replace);

-- name: PublicLinkRevoke :exec
SELECT revoke_public_link(@actor, @board_id);

-- name: PublicLinkAuthorize :exec
SELECT authorize(@actor, @board_id, 'owner', _even_if_archived => true);

-- name: PublicLinkGet :one
SELECT l.sealed_secret, l.created_at, u.name AS created_by_name
FROM public_links l JOIN users u ON u.id = l.created_by WHERE l.board_id = @board_id;

-- name: PublicLinkListBoards :many
SELECT board_id FROM public_links ORDER BY board_id;

-- The access check of every read below, in the same snapshot.
-- name: PublicBoardGet :one
SELECT l.id AS link_id, b.id, b.name, b.rev, today_in(b.time_zone)::date AS today
FROM open_public_links l JOIN boards b ON b.id = l.board_id WHERE l.secret_hash = @secret_hash;

-- name: PublicColumnList :many
SELECT id, name, kind, card_count FROM counted_columns WHERE board_id = @board_id AND archived_at IS NULL ORDER BY position, id;

-- name: PublicCardListPages :many
SELECT p.*
FROM unnest(@column_ids::bigint[]) AS col (id)
CROSS JOIN unnest(page_card_ids(@board_id, col.id, NULL, '{}', 'manual', sqlc.narg(after_position), sqlc.narg(after_id), @page_size))
    WITH ORDINALITY AS page (id, n)
JOIN public_cards p ON p.id = page.id
ORDER BY page.n;

-- name: PublicCardList :many
SELECT p.* FROM unnest(matching_card_ids(@board_id, @card_ids::bigint[], NULL, '{}')) AS matching (id)
JOIN public_cards p ON p.id = matching.id
ORDER BY p.id;

-- name: PublicCardGet :one
SELECT sqlc.embed(p), c.description FROM public_cards p JOIN cards c ON c.id = p.id WHERE p.id = @id AND p.board_id = @board_id;

-- name: PublicImageGet :one
SELECT * FROM public_images WHERE id = @id AND board_id = @board_id;
