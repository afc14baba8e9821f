-- Exact counts of the cards that pass a filter, for every column in sight.
CREATE OR REPLACE FUNCTION count_cards(_board_id bigint, _user_id bigint, _filter jsonb)
RETURNS TABLE (column_id bigint, cards bigint) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _opposite jsonb;
    _names    text[];
BEGIN
    IF _filter = '{}' THEN
        RETURN QUERY SELECT id, card_count::bigint FROM counted_columns WHERE board_id = _board_id AND archived_at IS NULL;
        RETURN;
    END IF;
    _opposite := opposite_filter(_filter);
    _names := filter_names(_filter);
    IF _opposite IS NOT NULL THEN
        RETURN QUERY SELECT whole.column_id, whole.cards - others.cards
        FROM count_cards(_board_id, _user_id, _opposite) others JOIN column_counts whole ON whole.column_id = others.column_id;
    ELSIF _filter - 'field' = '{}' AND cardinality(_names) = 1 AND _filter ->> 'field' !~ ':(none|false)"' THEN
        RETURN QUERY SELECT * FROM count_among(open_column_ids(_board_id), cards_with_values(
            listed_field(ARRAY[_board_id], substr(_names[1], 7)::bigint),
            ARRAY(SELECT substr(item, strpos(item, ':') + 1) FROM jsonb_array_elements_text(_filter -> 'field') AS item)));
    ELSE
        RETURN QUERY EXECUTE format(
            'SELECT id, coalesce(matches.cards, 0)
             FROM unnest($1) AS id
             LEFT JOIN (
                 SELECT m.column_id, count(*) AS cards FROM memberships m LEFT JOIN cards c ON c.id = m.card_id
                 WHERE m.column_id = ANY ($1) AND m.left_at IS NULL AND %s GROUP BY m.column_id
             ) matches ON matches.column_id = id', card_filter(_board_id, _user_id, _filter)
        ) USING open_column_ids(_board_id);
    END IF;
END $$;

-- The same, but where counting would read the whole board for a letter or two, it may stop at _most. That is 0 for never.
CREATE OR REPLACE FUNCTION count_cards_up_to(_board_id bigint, _user_id bigint, _filter jsonb, _most integer)
RETURNS TABLE (column_id bigint, cards bigint, stopped boolean) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _condition text;
BEGIN
    IF _most > 0 AND letters_are_rare(ARRAY[_board_id], _filter ->> 'q') IS FALSE THEN
        _condition := card_filter(_board_id, _user_id, _filter);
        RETURN QUERY SELECT id, seen::bigint, seen = _most
        FROM unnest(open_column_ids(_board_id)) AS id, cardinality(column_page_ids(_board_id, id, _condition, _most)) AS seen;
    ELSE
        RETURN QUERY SELECT *, false FROM count_cards(_board_id, _user_id, _filter);
    END IF;
END $$;

-- The parts of a filter, by the names that its "not" takes.
CREATE OR REPLACE FUNCTION filter_names(_filter jsonb) RETURNS text[] LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT jsonb_object_keys(_filter - '{not, field}'::text[])
        UNION SELECT 'field:' || split_part(item, ':', 1) FROM jsonb_array_elements_text(_filter -> 'field') AS item);
END $$;

-- For a filter that only says what a card is not, the one for all other cards, which an index can find. Otherwise null.
CREATE OR REPLACE FUNCTION opposite_filter(_filter jsonb) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN CASE
        WHEN _filter = '{"blocked": "false"}' THEN '{"blocked": "true"}'
        WHEN _filter::text ~ '^{"(due|start)": "none"}$|^{"field": \["[0-9]+:none"\]}$' THEN replace(_filter::text, 'none', 'any')::jsonb
        WHEN jsonb_array_length(_filter -> 'not') = 1 AND _filter -> 'not' = to_jsonb(filter_names(_filter)) THEN _filter - 'not'
    END;
END $$;

-- How many of these cards each of the columns has.
CREATE OR REPLACE FUNCTION count_among(_columns bigint[], _card_ids bigint[])
RETURNS TABLE (column_id bigint, cards bigint) LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF cardinality(_card_ids) < greatest(100, (SELECT sum(card_count) / 10 FROM counted_columns WHERE id = ANY (_columns))) THEN
        RETURN QUERY SELECT id, count(m.column_id) FROM unnest(_columns) AS id
        LEFT JOIN (SELECT live.column_id FROM memberships live WHERE card_id = ANY (_card_ids) AND left_at IS NULL OFFSET 0) m ON m.column_id = id
        GROUP BY id;
    ELSE
        -- EXECUTE makes the array a constant, which PostgreSQL hashes far more compactly than a join's rows: it takes half the time.
        RETURN QUERY EXECUTE
            'SELECT id, (SELECT count(*) FILTER (WHERE card_id = ANY ($2)) FROM memberships WHERE column_id = open.id AND left_at IS NULL)
             FROM unnest($1) AS open (id)' USING _columns, _card_ids;
    END IF;
END $$;

-- Counts for each swimlane that has cards. A lane's value is what follows its kind in a filter's lane.
-- A card with several labels, assignees or options is in the lane of each.
CREATE OR REPLACE FUNCTION count_lane_cards(_board_id bigint, _user_id bigint, _filter jsonb, _kind text)
RETURNS TABLE (lane_value text, column_id bigint, cards bigint) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _field custom_fields := lane_field(_board_id, _kind);
    _value text;
    _join  text;
BEGIN
    CASE coalesce(_field.type::text, _kind)
        WHEN 'label' THEN
            _value := 'lane.label_id';
            _join := 'LEFT JOIN card_labels lane ON lane.card_id = m.card_id AND lane.board_id = $2';
        WHEN 'assignee' THEN
            _value := 'lane.user_id';
            _join := 'LEFT JOIN card_assignees lane ON lane.card_id = m.card_id AND lane.board_id = $2';
        WHEN 'parent' THEN _value := 'c.parent_id';
        WHEN 'priority' THEN _value := 'c.priority';
        WHEN 'blocked' THEN _value := blocked_condition();
        WHEN 'checkbox' THEN
            _value := 'e.card_id IS NOT NULL';
            _join := 'LEFT JOIN field_entries e ON e.card_id = m.card_id AND ' || entry_condition(_field, '{true}');
        WHEN 'select', 'multi_select' THEN
            _value := 'o.id';
            _join := format('LEFT JOIN (field_entries e JOIN field_options o ON o.field_id = e.field_id AND o.key = e.key AND o.removed_at IS NULL)
                ON e.card_id = m.card_id AND e.field_id = %s', _field.id);
    END CASE;
    RETURN QUERY EXECUTE format(
        'SELECT coalesce((%1$s)::text, ''none''), m.column_id, count(*)
         FROM memberships m LEFT JOIN cards c ON c.id = m.card_id %2$s
         WHERE m.column_id = ANY ($1) AND m.left_at IS NULL AND %3$s GROUP BY %1$s, 2 ORDER BY %1$s NULLS FIRST, 2',
        _value, _join, concat_ws(' AND ',
            card_filter(_board_id, _user_id, _filter), CASE WHEN _join IS NULL THEN live_cards_condition(ARRAY[_board_id]) END)
    ) USING open_column_ids(_board_id), _board_id;
END $$;

CREATE OR REPLACE FUNCTION open_column_ids(_board_id bigint) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(SELECT id FROM columns WHERE board_id = _board_id AND archived_at IS NULL)
$$;
