-- These trust the caller to have checked access in the same snapshot.

-- name: CardListCalendar :many
SELECT due_date::date, card_ids::bigint[]
FROM calendar_card_ids(@board_id, @user_id, @filter, @first_day::date, @last_day::date, @after_id, @page_size);

-- name: CardListTimeline :many
SELECT s.*
FROM unnest(timeline_card_ids(@board_id, @user_id, @filter, @first_day::date, @last_day::date, sqlc.narg(after_day)::date, @after_id, @page_size))
    WITH ORDINALITY AS page (id, n)
JOIN card_summaries s ON s.id = page.id
ORDER BY page.n;
