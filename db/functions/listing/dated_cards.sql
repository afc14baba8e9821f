-- Callers have already checked that the user may see the board.

-- For each day, the first cards after _after_id that are due on it, by id. A crowded day is read no further than _limit.
CREATE OR REPLACE FUNCTION calendar_card_ids(
    _board_id bigint, _user_id bigint, _filter jsonb, _first date, _last date, _after_id bigint, _limit integer
) RETURNS TABLE (due_date date, card_ids bigint[]) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY EXECUTE format(
        'SELECT $1 + offset_days, ARRAY(
            SELECT c.id %s AND %s = $1 + offset_days AND c.id > $3 ORDER BY c.id LIMIT $4
         )
         FROM generate_series(0, $2 - $1) AS offset_days', cards_in_sight(_board_id, _user_id, _filter), indexed_due_date()
    ) USING _first, _last, _after_id, _limit;
END $$;

-- The next cards after (_after_day, _after_id) whose dates touch the range, by first day. One date alone is a span of a day.
-- After them come the open parents with no dates, which may have a forecast. Among those, _after_day is null.
CREATE OR REPLACE FUNCTION timeline_card_ids(
    _board_id bigint, _user_id bigint, _filter jsonb, _first date, _last date, _after_day date, _after_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _cards   text := cards_in_sight(_board_id, _user_id, _filter);
    _dated   bigint[] := '{}';
    _parents bigint[];
BEGIN
    IF _after_day IS NOT NULL OR _after_id = 0 THEN
        EXECUTE format(
            'SELECT ARRAY(
                SELECT c.id %s AND greatest(c.start_date, c.due_date) >= $1 AND least(c.start_date, c.due_date) <= $2
                    AND (least(c.start_date, c.due_date), c.id) > ($3, $4)
                ORDER BY least(c.start_date, c.due_date), c.id LIMIT $5
            )', _cards
        ) INTO _dated USING _first, _last, coalesce(_after_day, '-infinity'), _after_id, _limit;
        _after_id := 0;
    END IF;
    IF cardinality(_dated) < _limit THEN
        EXECUTE format(
            'SELECT ARRAY(
                SELECT c.id %s AND %s AND c.start_date IS NULL AND %s
                    AND c.id IN (SELECT card_id FROM rollups WHERE children > 0 AND card_id > $1)
                ORDER BY c.id LIMIT $2
            )', _cards, due_condition(ARRAY[_board_id], 'none'), state_condition(ARRAY[_board_id], 'open')
        ) INTO _parents USING _after_id, _limit - cardinality(_dated);
    END IF;
    RETURN _dated || _parents;
END $$;

-- The FROM and WHERE of a query for the cards c that are in a board's open columns and pass a filter.
CREATE OR REPLACE FUNCTION cards_in_sight(_board_id bigint, _user_id bigint, _filter jsonb) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN format(
        'FROM cards c JOIN memberships m ON m.card_id = c.id AND m.left_at IS NULL
         WHERE c.board_id = %s AND c.archived_at IS NULL AND m.column_id = ANY (%L) AND %s',
        _board_id, open_column_ids(_board_id), card_filter(_board_id, _user_id, _filter));
END $$;
