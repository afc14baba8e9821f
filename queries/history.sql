-- name: HistoryList :many
SELECT h.seq, h.at, h.field, h.actor_id, h.history_missing,
       coalesce(h.old_value, '')::text AS old_value, coalesce(h.new_value, '')::text AS new_value,
       coalesce(u.name, h.actor_name, '')::text AS actor,
       coalesce(CASE WHEN u.id IS NOT NULL THEN h.actor_name END, '')::text AS via
FROM card_history h LEFT JOIN users u ON u.id = h.actor_id
WHERE h.card_id = @card_id AND h.reader_id = @user_id
  AND (h.at, h.seq) < (@before_at::timestamptz, @before_seq::bigint)
ORDER BY h.at DESC, h.seq DESC
LIMIT @page_size;
