-- Callers have already checked that the user may see the board. In each query the
-- planner drops the join to cards when nothing reads c.

-- The ids of a column's next cards after (_after_key, _after_id), in order.
CREATE OR REPLACE FUNCTION page_card_ids(
    _board_id bigint, _column_id bigint, _user_id bigint, _filter jsonb, _sort text, _after_key text, _after_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    -- Opening a board is common enough to deserve a plan that is kept.
    IF _filter = '{}' AND _sort = 'manual' AND _after_id IS NULL THEN
        RETURN ARRAY(
            SELECT card_id FROM memberships WHERE column_id = _column_id AND left_at IS NULL
            ORDER BY position, card_id LIMIT _limit
        );
    END IF;
    RETURN sorted_card_ids(
        _board_id, format('m.column_id = %s AND %s', _column_id, card_filter(_board_id, _user_id, _filter)), _sort, _after_key, _after_id, _limit);
END $$;

-- The same for whichever of a board's cards pass a condition on m and c, such as card_filter gives. With no board, the condition alone finds them.
-- A merge join on the card's id would look cheap for a run in order of id, and then read up to the cursor from the start.
CREATE OR REPLACE FUNCTION sorted_card_ids(_board_id bigint, _condition text, _sort text, _after_key text, _after_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE SET enable_mergejoin = off AS $$
DECLARE
    _descending boolean := _sort LIKE '-%';
    _run        record;
    _order      text[];
    _more       bigint[];
    _ids        bigint[] := '{}';
BEGIN
    FOR _run IN SELECT * FROM sort_runs(_board_id, _sort, _after_key) LOOP
        _order := _run.keys || _run.id;
        EXECUTE format(
            'SELECT ARRAY(
                SELECT m.card_id FROM memberships m LEFT JOIN cards c ON c.id = m.card_id %s
                WHERE m.left_at IS NULL AND %s ORDER BY %s LIMIT %s
            )',
            CASE WHEN _run.id = 'e.card_id' THEN 'JOIN field_entries e ON e.card_id = m.card_id' END,
            concat_ws(' AND ', _condition, _run.condition,
                CASE WHEN _run.id = 'c.id' AND _board_id IS NOT NULL THEN live_cards_condition(ARRAY[_board_id]) END,
                CASE WHEN _run.after IS NOT NULL AND _after_id IS NOT NULL THEN format('(%s) %s (%s)',
                    array_to_string(_order, ', '), CASE WHEN _descending THEN '<' ELSE '>' END,
                    (SELECT string_agg(quote_literal(value), ', ') FROM unnest(_run.after || _after_id::text) AS value)) END),
            CASE WHEN _descending THEN array_to_string(_order, ' DESC, ') || ' DESC' ELSE array_to_string(_order, ', ') END,
            _limit - cardinality(_ids)
        ) INTO _more;
        _ids := _ids || _more;
        EXIT WHEN cardinality(_ids) = _limit;
    END LOOP;
    RETURN _ids;
END $$;

-- Those of _card_ids that are on the board, in sight, and pass the filter.
CREATE OR REPLACE FUNCTION matching_card_ids(_board_id bigint, _card_ids bigint[], _user_id bigint, _filter jsonb)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _ids bigint[] := ARRAY(
        SELECT m.card_id FROM memberships m -- not a join: where most boards are small, its plan would read the whole of a large one
        WHERE m.card_id = ANY (_card_ids) AND m.left_at IS NULL
          AND (SELECT col.board_id = _board_id AND col.archived_at IS NULL FROM columns col WHERE col.id = m.column_id)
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
