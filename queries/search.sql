-- name: Search :many
SELECT hit.tier::integer AS tier, hit.kind::text AS kind, hit.id::bigint AS id, b.id AS board_id, b.name AS board_name,
       coalesce(c.id, 0)::bigint AS card_id, coalesce(n.id, 0)::bigint AS note_id,
       coalesce((SELECT s.key FROM card_summaries s WHERE s.id = c.id), '')::text AS card_key,
       coalesce(c.title, n.title)::text AS title, (coalesce(c.archived_at, n.archived_at) IS NOT NULL)::boolean AS archived,
       (CASE hit.kind
           WHEN 'card' THEN text_near_words(c.description, substr((SELECT t.search_text FROM card_texts t WHERE t.id = c.id), length(fold_text(c.title)) + 2), @query::text)
           WHEN 'note' THEN text_near_words(n.body, substr(n.search_text, length(fold_text(n.title)) + 2), @query::text)
           WHEN 'comment' THEN text_near_words(comment.body, comment.search_text, @query::text)
           ELSE file.name
       END)::text AS source
FROM search_hits(@user_id, @query::text, @kinds::text[], @after_tier::integer, @after_id::bigint, @page_size::integer) AS hit
LEFT JOIN comments comment ON comment.id = CASE hit.kind WHEN 'comment' THEN hit.id END
LEFT JOIN attachments file ON file.id = CASE hit.kind WHEN 'file' THEN hit.id END
LEFT JOIN cards c ON c.id = CASE hit.kind WHEN 'card' THEN hit.id ELSE coalesce(comment.card_id, file.card_id) END
LEFT JOIN notes n ON n.id = CASE hit.kind WHEN 'note' THEN hit.id ELSE file.note_id END
JOIN boards b ON b.id = coalesce(c.board_id, n.board_id)
ORDER BY hit.tier, hit.id DESC;

-- name: SearchIndexCardTexts :one
SELECT index_card_texts()::boolean;

-- name: SearchSettleCardTexts :exec
SELECT settle_text_indexes('card_texts');
