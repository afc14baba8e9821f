-- The queries here that do not join board_access trust the caller to have checked access in the same snapshot.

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
SELECT column_id::bigint, cards::bigint FROM count_cards(@board_id, @user_id, @filter);

-- name: CardCountByLane :many
SELECT lane_value::text, column_id::bigint, cards::bigint FROM count_lane_cards(@board_id, @user_id, @filter, @kind);

-- name: CardLookUp :many
SELECT sqlc.embed(s), b.name AS board_name, today_in(b.time_zone)::date AS board_today,
       col.name AS column_name, (col.archived_at IS NOT NULL)::boolean AS column_archived
FROM card_summaries s
JOIN board_access m ON m.board_id = s.board_id AND m.user_id = @user_id
JOIN boards b ON b.id = s.board_id
JOIN columns col ON col.id = s.column_id
WHERE s.id = ANY (@card_ids::bigint[])
ORDER BY s.id;

-- Unfinished cards first, then by due date.
-- name: CardListAssigned :many
WITH page AS (
    SELECT c.id, b.name AS board_name, b.time_zone, col.name AS column_name,
           col.kind IN ('done', 'dropped') AS closed, coalesce(c.due_date, '9999-12-31') AS due
    FROM board_access me
    JOIN boards b ON b.id = me.board_id AND b.archived_at IS NULL
    JOIN card_assignees a ON a.board_id = me.board_id AND a.user_id = me.user_id
    JOIN cards c ON c.id = a.card_id
    JOIN memberships m ON m.card_id = c.id AND m.left_at IS NULL
    JOIN columns col ON col.id = m.column_id AND col.archived_at IS NULL
    WHERE me.user_id = @user_id
      AND (col.kind IN ('done', 'dropped'), coalesce(c.due_date, '9999-12-31'), c.id)
        > (@after_closed::boolean, @after_due::date, @after_id::bigint)
    ORDER BY closed, due, c.id
    LIMIT @page_size
)
SELECT sqlc.embed(s), page.board_name, today_in(page.time_zone)::date AS board_today, page.column_name, false AS column_archived
FROM page JOIN card_summaries s ON s.id = page.id
ORDER BY page.closed, page.due, page.id;
