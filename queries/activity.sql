-- The queries here that take no user trust the caller to have checked access in the same snapshot.

-- A card that has left shows the number and title that it had here. A deleted one has only its number.
-- name: ActivityList :many
SELECT e.rev::bigint AS rev, e.command::bigint AS command, e.card_id::bigint AS card_id, e.ordinal::bigint AS ordinal,
       e.seq::bigint AS seq, e.type::text AS type, e.at::timestamptz AS at,
       u.id AS actor_id, coalesce(u.name, e.actor_name, '')::text AS actor_name,
       coalesce(CASE WHEN u.id IS NOT NULL THEN e.actor_name END, '')::text AS via,
       (c.id IS NOT NULL)::boolean AS on_board,
       coalesce(c.number, gone.old_value::bigint, 0)::bigint AS card_number,
       coalesce(card_key(@board_id, coalesce(c.number, gone.old_value::bigint)), '')::text AS card_key,
       coalesce(c.title, gone.new_value, '')::text AS card_title,
       activity_changes(@board_id, e.changes)::jsonb AS changes
FROM board_events(@board_id, @types::text[], sqlc.narg(actor_id), sqlc.narg(unseen), @reader, @seen_rev,
                  @rev, @command, @card_id, @ordinal, @page_size) e
LEFT JOIN users u ON u.id = e.actor_id
LEFT JOIN cards c ON c.id = e.card_id AND c.board_id + 0 = @board_id::bigint AND NOT card_is_deleted(e.card_id) -- + 0 keeps to the card's index
LEFT JOIN LATERAL (
    SELECT ch.old_value, ch.new_value FROM changes ch
    WHERE c.id IS NULL AND ch.card_id = e.card_id AND ch.board_id = @board_id AND ch.field IN ('left', 'deleted')
    ORDER BY ch.rev DESC LIMIT 1
) gone ON true
ORDER BY 1 DESC, 2 DESC, 3 DESC, 4 DESC;

-- name: ActivityGetSeen :many
SELECT rev FROM activity_seen WHERE board_id = @board_id AND user_id = @user_id;

-- Finds no row for a stranger.
-- name: ActivityMarkSeen :one
INSERT INTO activity_seen (board_id, user_id, rev)
SELECT b.id, m.user_id, least(@rev::bigint, b.rev) FROM boards b JOIN board_access m ON m.board_id = b.id
WHERE b.id = @board_id AND m.user_id = @user_id
ON CONFLICT (board_id, user_id) DO UPDATE
SET rev = least(greatest(activity_seen.rev, excluded.rev), (SELECT rev FROM boards WHERE boards.id = @board_id))
RETURNING rev;

-- name: ChangesGetExtent :one
SELECT recorded_after, current_epoch()::text AS epoch FROM boards WHERE id = @board_id;

-- name: ChangesListAfter :many
SELECT rev::bigint, command::bigint, card_id::bigint FROM cards_changed_after(@board_id, @rev, @command, @card_id, @page_size);

-- name: ChangesListAll :many
SELECT id FROM cards WHERE board_id = @board_id AND id > @after_id ORDER BY id LIMIT @page_size;

-- name: ChangesGetCards :many
SELECT s.* FROM unnest(@card_ids::bigint[]) WITH ORDINALITY AS wanted (id, n)
JOIN card_summaries s ON s.id = wanted.id AND s.board_id + 0 = @board_id::bigint -- + 0 keeps to the card's index
ORDER BY wanted.n;
