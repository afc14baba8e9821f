-- Listings build their SQL, because the planner can only pick the right index for a
-- filter when it sees just the conditions in use, with their values. Every value goes
-- through format's %L or a cast.

-- The condition, on a live membership m and its card c, that a filter stands for when _user_id reads it.
-- A filter is api.Filter as JSON, whose fields are the query parameters:
--   {"q": "login", "label": ["4", "none"], "assignee": ["me"], "parent": ["7"], "due": "week", "lane": "label:4"}
CREATE OR REPLACE FUNCTION card_filter(_board_id bigint, _user_id bigint, _filter jsonb) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _asked record;
BEGIN
    SELECT * INTO _asked FROM jsonb_to_record(_filter) AS (q text, label text[], assignee text[], parent text[], due text, lane text);
    RETURN concat_ws(' AND ', 'true',
        ids_condition(_board_id, 'label', _asked.label),
        ids_condition(_board_id, 'assignee', array_replace(_asked.assignee, 'me', _user_id::text)),
        ids_condition(_board_id, 'parent', _asked.parent),
        ids_condition(_board_id, split_part(_asked.lane, ':', 1), ARRAY[split_part(_asked.lane, ':', 2)]),
        CASE WHEN _asked.q <> '' THEN format('c.board_id = %s AND (%s OR %s)',
            _board_id, words_condition('search_text', _asked.q), named_condition(ARRAY[_board_id], _asked.q)) END,
        CASE WHEN _asked.due <> '' THEN format('c.board_id = %s AND c.archived_at IS NULL AND %s',
            _board_id, due_condition(_board_id, _asked.due)) END);
END $$;

-- True of a card that has any of these labels, assignees or parents, where 'none' stands for having none.
-- Null if there are no values.
CREATE OR REPLACE FUNCTION ids_condition(_board_id bigint, _kind text, _values text[])
RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    _ids    bigint[] := array_remove(_values, 'none');
    _none   boolean := 'none' = ANY (_values);
    _table  text := CASE _kind WHEN 'label' THEN 'card_labels' ELSE 'card_assignees' END;
    _column text := CASE _kind WHEN 'label' THEN 'label_id' ELSE 'user_id' END;
    _rows   text := format('SELECT FROM %I t WHERE t.board_id = %s AND t.card_id = m.card_id', _table, _board_id);
BEGIN
    IF _values = '{}' THEN
        RETURN NULL;
    ELSIF _kind = 'parent' THEN
        RETURN format('c.board_id = %s AND (c.parent_id = ANY (%L) OR %L AND c.parent_id IS NULL)', _board_id, _ids, _none);
    ELSIF NOT _ids <@ ARRAY(
        SELECT id FROM labels WHERE _kind = 'label' AND board_id = _board_id
        UNION ALL
        SELECT user_id FROM members WHERE _kind = 'assignee' AND board_id = _board_id
    ) THEN
        RAISE 'The filter names % that this board does not have.', CASE _kind WHEN 'label' THEN 'a label' ELSE 'a member' END
            USING ERRCODE = 'LW003';
    END IF;
    RETURN '(' || concat_ws(' OR ',
        CASE WHEN _ids <> '{}' THEN format('EXISTS (%s AND t.%I = ANY (%L))', _rows, _column, _ids) END,
        CASE WHEN _none THEN format('NOT EXISTS (%s)', _rows) END
    ) || ')';
END $$;

CREATE OR REPLACE FUNCTION due_condition(_board_id bigint, _due text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT 'coalesce(c.due_date, ''infinity'') ' || CASE _due
        WHEN 'none' THEN '= ''infinity'''
        WHEN 'any' THEN '< ''infinity'''
        WHEN 'today' THEN format('= %L', today)
        WHEN 'week' THEN format('BETWEEN %L AND %L', today, today + 6)
        WHEN 'overdue' THEN format('< %L AND m.column_id = ANY (%L)', today,
            ARRAY(SELECT id FROM columns WHERE board_id = _board_id AND kind IN ('todo', 'doing')))
    END
    FROM boards, today_in(time_zone) AS today WHERE id = _board_id
$$;

-- True where the card's folded text holds every word. LIKE's wildcards are plain characters.
CREATE OR REPLACE FUNCTION words_condition(_column text, _query text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '(' || coalesce(string_agg(format('c.%I LIKE %L', _column, like_pattern(word)), ' AND '), (_query = '')::text) || ')'
    FROM regexp_split_to_table(fold_text(_query), '\s+') AS word
    WHERE word <> ''
$$;

CREATE OR REPLACE FUNCTION like_pattern(_text text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '%' || regexp_replace(_text, '[\\%_]', '\\\&', 'g') || '%'
$$;

-- True of the cards that the query names outright: by number, by key, or by the whole of an old key.
CREATE OR REPLACE FUNCTION named_condition(_board_ids bigint[], _query text) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _keyed bigint[] := ARRAY(SELECT id FROM cards WHERE lower(old_key) = lower(btrim(_query)) AND board_id + 0 = ANY (_board_ids)); -- + 0 keeps to the key's index
BEGIN
    _keyed := array_remove(_keyed || card_with_key(_board_ids, _query), NULL);
    RETURN format('(c.number = %L%s)', card_number_in(_query), CASE WHEN _keyed <> '{}' THEN format(' OR c.id = ANY (%L)', _keyed) END);
END $$;

-- 12 for "12" and "#12", else null.
CREATE OR REPLACE FUNCTION card_number_in(_query text) RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
    SELECT substring(_query FROM '^\s*#?([0-9]{1,15})\s*$')::bigint
$$;
