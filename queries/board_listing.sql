-- These trust the caller to have checked access in the same snapshot.

-- name: CardListBoard :many
SELECT s.*
FROM unnest(board_card_ids(@board_id, @user_id, @filter, @sort, sqlc.narg(after_key), sqlc.narg(after_id), @page_size))
    WITH ORDINALITY AS page (id, n)
JOIN card_summaries s ON s.id = page.id
ORDER BY page.n;

-- The descriptions of these cards in the order given, up to the one that reaches the budget. A length is known without reading the text.
-- name: CardListDescriptions :many
WITH sized AS (
    SELECT c.id, asked.n, sum(octet_length(c.description)) OVER (ORDER BY asked.n) - octet_length(c.description) AS before
    FROM unnest(@card_ids::bigint[]) WITH ORDINALITY AS asked (id, n)
    JOIN cards c ON c.id = asked.id
)
SELECT c.description FROM sized JOIN cards c ON c.id = sized.id
WHERE sized.before < @budget::bigint
ORDER BY sized.n;
