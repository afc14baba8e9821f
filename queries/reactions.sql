-- name: ReactionSet :exec
SELECT set_reaction(@actor, @comment_id, @emoji, @given);

-- name: ReactionList :many
SELECT r.comment_id, r.emoji, r.user_id, coalesce((SELECT u.name FROM users u WHERE u.id = r.user_id), r.user_name, '')::text AS name
FROM reactions r WHERE r.comment_id = ANY (@comment_ids::bigint[]) ORDER BY r.id;

-- COPY returns no ids, so a comment goes by its place among its card's, counted from 1. A user of 0 is nobody.
-- name: ReactionImport :exec
WITH given AS (
    SELECT unnest(@card_ids::bigint[]) AS card_id, unnest(@places::integer[]) AS place, unnest(@emoji::text[]) AS emoji,
           unnest(@user_ids::bigint[]) AS user_id, unnest(@names::text[]) AS name, generate_subscripts(@card_ids::bigint[], 1) AS n
), placed AS (
    SELECT m.id, m.card_id, row_number() OVER (PARTITION BY m.card_id ORDER BY m.id) AS place
    FROM comments m WHERE m.card_id = ANY (@card_ids::bigint[])
)
INSERT INTO reactions (comment_id, emoji, user_id, user_name)
SELECT placed.id, given.emoji, nullif(given.user_id, 0), nullif(given.name, '')
FROM given JOIN placed USING (card_id, place) ORDER BY given.n
ON CONFLICT DO NOTHING;
