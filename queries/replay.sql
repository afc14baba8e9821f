-- A column at a past moment, worked out backwards from today: its count, less the cards that have come since, plus those
-- that were there and have gone. So memberships_by_time passes over all that ended earlier. The cards are the latest to arrive.
-- A restored copy has the visits of the card that it replaced, and the cards of a deleted column are as good as gone.
-- name: ReplayColumn :one
WITH gone AS MATERIALIZED (
    SELECT v.card_id, v.entered_at FROM (
        SELECT m.card_id, m.entered_at FROM memberships m
        WHERE m.column_id = @column_id AND coalesce(m.left_at, 'infinity') > @at::timestamptz AND coalesce(m.left_at, 'infinity') < 'infinity'
          AND m.entered_at <= @at::timestamptz OFFSET 0
    ) v
    WHERE v.card_id NOT IN (SELECT d.card_id FROM departures d WHERE d.board_id = @board_id AND d.replaced)
      AND (@every_card::boolean OR v.card_id IN (SELECT unnest(@matches::bigint[])))
      AND (cardinality(@purged_column_ids::bigint[]) = 0 OR
           (SELECT l.column_id = ANY (@purged_column_ids::bigint[]) FROM memberships l WHERE l.card_id = v.card_id AND l.left_at IS NULL) IS NOT TRUE)
)
SELECT (SELECT count(*) FROM gone) AS gone_since,
       (SELECT count(*) FROM memberships m
        WHERE m.column_id = @column_id AND coalesce(m.left_at, 'infinity') = 'infinity' AND m.entered_at > @at::timestamptz
          AND (@every_card::boolean OR m.card_id IN (SELECT unnest(@matches::bigint[])))) AS come_since,
       ARRAY(
           SELECT there.card_id FROM (
               SELECT card_id, entered_at FROM gone
               UNION ALL
               (SELECT m.card_id, m.entered_at FROM memberships m
                WHERE m.column_id = @column_id AND coalesce(m.left_at, 'infinity') = 'infinity' AND m.entered_at <= @at::timestamptz
                  AND @column_id <> ALL (@purged_column_ids::bigint[]) AND (@every_card::boolean OR m.card_id IN (SELECT unnest(@matches::bigint[])))
                ORDER BY m.entered_at DESC, m.card_id DESC LIMIT sqlc.arg(skip)::integer + sqlc.arg(most)::integer)
           ) there
           ORDER BY there.entered_at DESC, there.card_id DESC LIMIT sqlc.arg(most)::integer OFFSET sqlc.arg(skip)::integer
       )::bigint[] AS card_ids;

-- Each card's visit and title at the moment. Of a card that has left the board, the number is 0 and the title is empty.
-- name: ReplayCards :many
SELECT wanted.id::bigint AS card_id, v.column_id, v.entered_at, v.entry_unknown, coalesce(c.number, 0)::bigint AS number, coalesce(c.title, '')::text AS title,
       coalesce((SELECT later.history_missing FROM memberships later
                 WHERE later.board_id = @board_id AND later.card_id = wanted.id AND later.entered_at > @at::timestamptz
                 ORDER BY later.entered_at, later.id LIMIT 1), false)::boolean AS gap_follows
FROM unnest(@card_ids::bigint[]) AS wanted (id)
CROSS JOIN LATERAL (
    SELECT m.column_id, m.entered_at, m.entry_unknown FROM memberships m
    WHERE m.board_id = @board_id AND m.card_id = wanted.id AND m.entered_at <= @at::timestamptz ORDER BY m.entered_at DESC, m.id DESC LIMIT 1
) v
LEFT JOIN LATERAL (
    SELECT here.number, coalesce((
        SELECT ch.old_value FROM changes ch
        WHERE ch.card_id = here.id AND ch.board_id + 0 = @board_id AND ch.field = 'title' AND ch.at > @at::timestamptz ORDER BY ch.at, ch.id LIMIT 1
    ), here.title) AS title
    FROM cards here WHERE here.id = wanted.id AND here.board_id + 0 = @board_id OFFSET 0 -- + 0 keeps to the card's indexes
) c ON true
ORDER BY v.entered_at DESC, wanted.id DESC;
