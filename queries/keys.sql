-- A key that leads to no card that the user may see is left out.
-- name: KeyLookUp :many
WITH found AS MATERIALIZED (
    SELECT asked.key, card_with_key_on((SELECT visible_board_ids(@user_id)), @board_id::bigint, asked.key) AS card_id
    FROM unnest(@keys::text[]) AS asked (key)
)
SELECT key::text, card_id::bigint FROM found WHERE card_id IS NOT NULL;

-- Cards and then notes, each newest first. The caller has checked that the user may see the card.
-- name: KeyListMentions :many
SELECT DISTINCT m.kind::text AS kind, m.id::bigint AS id, b.id AS board_id, b.name AS board_name,
       coalesce(b.key || '-' || m.number, '')::text AS key, m.title::text AS title
FROM card_mentions(@user_id, @card_id, @after_kind, @before_id, @page_size) m JOIN boards b ON b.id = m.board_id
ORDER BY 1, 2 DESC LIMIT @page_size;
