-- The timeline's order. With the last day in it, cards that ended earlier are passed over without reading their rows.
CREATE INDEX cards_by_first_day ON cards (board_id, least(start_date, due_date), id, greatest(start_date, due_date))
    WHERE archived_at IS NULL AND least(start_date, due_date) IS NOT NULL;
