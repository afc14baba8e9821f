-- Callers have already checked that the user may see the board. In each query the
-- planner drops the join to cards when nothing reads c.

-- The ids of a column's next cards after (_after_key, _after_id), in order. Each sort has an index.
CREATE OR REPLACE FUNCTION page_card_ids(
    _board_id bigint, _column_id bigint, _user_id bigint, _filter jsonb, _sort text, _after_key text, _after_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _descending boolean := _sort LIKE '-%';
    _key text := CASE ltrim(_sort, '-')
        WHEN 'manual' THEN 'm.position'
        WHEN 'due' THEN format('coalesce(c.due_date, %L)', CASE WHEN _descending THEN '-infinity' ELSE 'infinity' END)
        WHEN 'created' THEN 'c.created_at'
        WHEN 'updated' THEN 'm.updated_at'
        WHEN 'title' THEN 'c.title_key'
    END;
    _id  text := CASE WHEN _key LIKE 'm.%' THEN 'm.card_id' ELSE 'c.id' END; -- from the key's table, and so in its index
    _ids bigint[];
BEGIN
    -- Opening a board is common enough to deserve a plan that is kept.
    IF _filter = '{}' AND _sort = 'manual' AND _after_id IS NULL THEN
        RETURN ARRAY(
            SELECT card_id FROM memberships WHERE column_id = _column_id AND left_at IS NULL
            ORDER BY position, card_id LIMIT _limit
        );
    END IF;

    EXECUTE format(
        'SELECT ARRAY(
            SELECT m.card_id FROM memberships m LEFT JOIN cards c ON c.id = m.card_id
            WHERE m.column_id = %s AND m.left_at IS NULL AND %s ORDER BY %s LIMIT %s
        )',
        _column_id,
        concat_ws(' AND ',
            card_filter(_board_id, _user_id, _filter),
            CASE WHEN _id = 'c.id' THEN format('c.board_id = %s AND c.archived_at IS NULL', _board_id) END,
            CASE WHEN _after_id IS NOT NULL THEN format('(%s, %s) %s (%L, %s)',
                _key, _id, CASE WHEN _descending THEN '<' ELSE '>' END, _after_key, _after_id) END),
        format('%1$s %3$s, %2$s %3$s', _key, _id, CASE WHEN _descending THEN 'DESC' END), _limit
    ) INTO _ids;
    RETURN _ids;
END $$;

-- Those of _card_ids that are on the board, in sight, and pass the filter.
CREATE OR REPLACE FUNCTION matching_card_ids(_board_id bigint, _card_ids bigint[], _user_id bigint, _filter jsonb)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _ids bigint[] := ARRAY(
        SELECT m.card_id FROM memberships m JOIN columns col ON col.id = m.column_id
        WHERE m.card_id = ANY (_card_ids) AND m.left_at IS NULL AND col.board_id = _board_id AND col.archived_at IS NULL
        ORDER BY m.card_id
    );
BEGIN
    IF _filter <> '{}' THEN
        EXECUTE format(
            'SELECT ARRAY(
                SELECT m.card_id FROM memberships m LEFT JOIN cards c ON c.id = m.card_id
                WHERE m.card_id = ANY ($1) AND m.left_at IS NULL AND %s ORDER BY m.card_id
            )', card_filter(_board_id, _user_id, _filter)
        ) INTO _ids USING _ids;
    END IF;
    RETURN _ids;
END $$;
