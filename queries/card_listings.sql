-- The queries here that do not ask board_access trust the caller to have checked access in the same snapshot.

-- name: CardListPage :many
SELECT s.*
FROM unnest(page_card_ids(@board_id, @column_id, @user_id, @filter, @sort, sqlc.narg(after_key), sqlc.narg(after_id), @page_size))
    WITH ORDINALITY AS page (id, n)
JOIN card_summaries s ON s.id = page.id
ORDER BY page.n;

-- name: CardListFirstPages :many
SELECT s.*
FROM unnest(first_page_ids(@board_id, @column_ids::bigint[], @matches::bigint[], @user_id, @filter, @sort, @page_size))
    WITH ORDINALITY AS page (id, n)
JOIN card_summaries s ON s.id = page.id
ORDER BY page.n;

-- name: CardFieldSortKey :one
SELECT field_sort_key(@card_id, @field_id)::text;

-- name: CardListMatching :many
SELECT s.* FROM unnest(matching_card_ids(@board_id, @card_ids::bigint[], @user_id, @filter)) AS matching (id)
JOIN card_summaries s ON s.id = matching.id
ORDER BY s.id;

-- name: CardListArchived :many
SELECT s.*
FROM unnest(archived_card_ids(@board_id, @query, sqlc.narg(before_at), @before_id, @page_size)) WITH ORDINALITY AS page (id, n)
JOIN card_summaries s ON s.id = page.id
ORDER BY page.n;

-- name: CardCount :many
SELECT column_id::bigint, cards::bigint, stopped::boolean FROM count_cards_up_to(@board_id, @user_id, @filter, @most);

-- name: CardCountByLane :many
SELECT lane_value::text, column_id::bigint, cards::bigint FROM count_lane_cards(@board_id, @user_id, @filter, @kind);

-- name: CardLookUp :many
SELECT sqlc.embed(s), b.name AS board_name, today_in(b.time_zone)::date AS board_today,
       col.name AS column_name, (col.archived_at IS NOT NULL)::boolean AS column_archived
FROM card_summaries s
JOIN boards b ON b.id = s.board_id
JOIN columns col ON col.id = s.column_id
WHERE s.id = ANY (@card_ids::bigint[])
  AND (SELECT true FROM board_access m WHERE m.board_id = s.board_id AND m.user_id = @user_id) -- a join would go through all their boards for each card
ORDER BY s.id;

-- name: CardListAssigned :many
SELECT sqlc.embed(s), b.name AS board_name, today_in(b.time_zone)::date AS board_today, col.name AS column_name, false AS column_archived
FROM unnest(assigned_card_ids(@user_id, @after_finished, sqlc.narg(after_due), sqlc.narg(after_id), @page_size)) WITH ORDINALITY AS page (id, n)
JOIN card_summaries s ON s.id = page.id
JOIN boards b ON b.id = s.board_id
JOIN columns col ON col.id = s.column_id
ORDER BY page.n;
