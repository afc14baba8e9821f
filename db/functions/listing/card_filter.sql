-- Listings build their SQL, because the planner can only pick the right index for a
-- filter when it sees just the conditions in use, with their values. Every value goes
-- through format's %L or a cast.

-- The condition, on a live membership m and its card c, that a filter stands for.
--   {"q": text, "due": text, "tags": [{"kind": "label", "assignee" or "parent", "ids": [], "none": bool}]}
-- A card must match each of the tags, by having any of its ids, or none of that kind.
CREATE OR REPLACE FUNCTION card_filter(_board_id bigint, _filter jsonb) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _conditions text[] := '{true}';
    _tag        record;
BEGIN
    FOR _tag IN SELECT * FROM jsonb_to_recordset(_filter -> 'tags') AS (kind text, ids bigint[], "none" boolean) LOOP
        _conditions := _conditions || CASE _tag.kind
            WHEN 'parent' THEN format('c.board_id = %s AND (c.parent_id = ANY (%L) OR %L AND c.parent_id IS NULL)', _board_id, _tag.ids, _tag.none)
            ELSE tag_condition(_board_id, _tag.kind, coalesce(_tag.ids, '{}'), _tag.none)
        END;
    END LOOP;
    IF _filter ? 'q' THEN
        _conditions := _conditions || format('c.board_id = %s AND (%s OR %s)',
            _board_id, words_condition('search_text', _filter ->> 'q'), named_condition(ARRAY[_board_id], _filter ->> 'q'));
    END IF;
    IF _filter ? 'due' THEN
        _conditions := _conditions || format('c.board_id = %s AND c.archived_at IS NULL AND %s',
            _board_id, due_condition(_board_id, _filter ->> 'due'));
    END IF;
    RETURN array_to_string(_conditions, ' AND ');
END $$;

CREATE OR REPLACE FUNCTION tag_condition(_board_id bigint, _kind text, _ids bigint[], _none boolean)
RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _table  text := CASE _kind WHEN 'label' THEN 'card_labels' ELSE 'card_assignees' END;
    _column text := CASE _kind WHEN 'label' THEN 'label_id' ELSE 'user_id' END;
    _rows   text := format('SELECT FROM %I t WHERE t.board_id = %s AND t.card_id = m.card_id', _table, _board_id);
    _known  bigint[] := ARRAY(
        SELECT id FROM labels WHERE _kind = 'label' AND board_id = _board_id
        UNION ALL
        SELECT user_id FROM members WHERE _kind = 'assignee' AND board_id = _board_id
    );
BEGIN
    IF NOT _ids <@ _known THEN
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

-- True of the cards that the query names outright: by number, or by the whole of an old key.
CREATE OR REPLACE FUNCTION named_condition(_board_ids bigint[], _query text) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _keyed bigint[] := ARRAY(SELECT id FROM cards WHERE lower(old_key) = lower(btrim(_query)) AND board_id + 0 = ANY (_board_ids)); -- + 0 keeps to the key's index
BEGIN
    RETURN format('(c.number = %L%s)', card_number_in(_query), CASE WHEN _keyed <> '{}' THEN format(' OR c.id = ANY (%L)', _keyed) END);
END $$;

-- 12 for "12" and "#12", else null.
CREATE OR REPLACE FUNCTION card_number_in(_query text) RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
    SELECT substring(_query FROM '^\s*#?([0-9]{1,15})\s*$')::bigint
$$;
