-- name: HistoryList :many
SELECT h.seq::bigint AS seq, h.at::timestamptz AS at, h.field::text AS field, u.id AS actor_id, h.history_missing::boolean AS history_missing,
       coalesce(h.old_value, '')::text AS old_value, coalesce(h.new_value, '')::text AS new_value,
       coalesce(u.name, h.actor_name, '')::text AS actor,
       coalesce(CASE WHEN u.id IS NOT NULL THEN h.actor_name END, '')::text AS via
FROM history_page(@card_id, @user_id, @before_at, @before_seq, @page_size) h LEFT JOIN users u ON u.id = h.actor_id
ORDER BY 2 DESC, 1 DESC
LIMIT @page_size;
