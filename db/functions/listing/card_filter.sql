-- Listings build their SQL, because the planner can only pick the right index for a
-- filter when it sees just the conditions in use, with their values. Every value goes
-- through format's %L or a cast.

-- The condition, on a live membership m and its card c, that a filter stands for when _user_id reads it.
-- A filter is api.Filter as JSON, whose fields are the query parameters:
--   {"q": "login", "label": ["4", "none"], "assignee": ["me"], "field": ["6:12"], "not": ["label"], "lane": "priority:high"}
-- With the key archived_too, the condition also suits cards that have no live membership.
CREATE OR REPLACE FUNCTION card_filter(_board_id bigint, _user_id bigint, _filter jsonb) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF _filter = '{}' THEN
        RETURN 'true';
    END IF;
    PERFORM check_filter_ids(_board_id, kind, ARRAY(SELECT v FROM jsonb_array_elements_text(_filter -> kind) AS v WHERE v NOT LIKE 'name:%'))
    FROM unnest('{label, assignee}'::text[]) AS kind;
    RETURN concat_ws(' AND ',
        boards_filter(ARRAY[_board_id], _user_id, _filter),
        CASE WHEN _filter ->> 'lane' <> '' THEN
            card_filter(_board_id, _user_id, lane_filter(_filter ->> 'lane') || jsonb_strip_nulls(jsonb_build_object('archived_too', _filter -> 'archived_too')))
        END);
END $$;

-- The same for the cards of several boards, each in its own time zone. It ignores the lane, takes anyone as an
-- assignee, and leaves it to the caller to keep to those boards' columns.
CREATE OR REPLACE FUNCTION boards_filter(_board_ids bigint[], _user_id bigint, _filter jsonb) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _asked record;
BEGIN
    SELECT * INTO _asked FROM jsonb_to_record(_filter) AS (
        q text, label text[], label_name text[], assignee text[], parent text[], due text, start text, priority text[],
        blocked text, "column" bigint[], state text, field text[], "not" text[]);
    RETURN (
        SELECT concat_ws(' AND ', 'true',
            CASE WHEN bool_or(reads_card) AND NOT _filter ? 'archived_too' THEN live_cards_condition(_board_ids) END,
            string_agg(CASE WHEN name = ANY (_asked."not") THEN negated(condition) ELSE condition END, ' AND '))
        FROM (
            VALUES
                ('label', false, tag_condition(_board_ids, 'label', _asked.label)),
                ('label_name', false, label_name_condition(_board_ids, _asked.label_name)),
                ('assignee', array_to_string(_asked.assignee, ',') LIKE '%name:%', assignee_condition(_board_ids, array_replace(_asked.assignee, 'me', _user_id::text))),
                ('column', false, columns_condition(nullif(_asked."column", '{}'))),
                ('state', false, state_condition(_board_ids, nullif(_asked.state, ''))),
                ('parent', true, one_of_condition('c.parent_id', _asked.parent)),
                ('priority', true, one_of_condition('c.priority', _asked.priority)),
                ('blocked', true, CASE _asked.blocked WHEN 'true' THEN blocked_condition() WHEN 'false' THEN 'NOT ' || blocked_condition() END),
                ('due', true, due_condition(_board_ids, nullif(_asked.due, ''))),
                ('start', true, start_condition(_board_ids, nullif(_asked.start, ''))),
                ('q', false, text_condition(_board_ids, 'm.card_id', nullif(_asked.q, '')))
            UNION ALL
            SELECT 'field:' || id, false, field_condition(listed_field(_board_ids, id::bigint), array_agg(substr(item, length(id) + 2)))
            FROM unnest(_asked.field) AS item, split_part(item, ':', 1) AS id GROUP BY id
        ) AS parts (name, reads_card, condition)
        WHERE condition IS NOT NULL);
END $$;

-- A lane is a filter with one value: "label:4" is {"label": ["4"]}.
CREATE OR REPLACE FUNCTION lane_filter(_lane text) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(part[1], CASE part[1] WHEN 'blocked' THEN to_jsonb(part[2]) ELSE to_jsonb(part[2:]) END)
    FROM regexp_match(_lane, '^(\w+):(.*)$') AS part
$$;

CREATE OR REPLACE FUNCTION check_filter_ids(_board_id bigint, _kind text, _values text[]) RETURNS void LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    _ids bigint[] := array_remove(array_remove(_values, 'none'), 'me');
BEGIN
    IF _ids <> '{}' AND NOT _ids <@ ARRAY(
        SELECT id FROM labels WHERE _kind = 'label' AND board_id = _board_id
        UNION ALL
        SELECT user_id FROM members WHERE _kind = 'assignee' AND board_id = _board_id
    ) THEN
        RAISE 'The filter names % that this board does not have.', CASE _kind WHEN 'label' THEN 'a label' ELSE 'a member' END
            USING ERRCODE = 'LW003';
    END IF;
END $$;

-- A condition that begins with NOT or EXISTS must be one term. Those stay in the forms that the planner turns into joins.
CREATE OR REPLACE FUNCTION negated(_condition text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE
        WHEN _condition LIKE 'NOT %' THEN substr(_condition, 5)
        WHEN _condition LIKE 'EXISTS %' THEN 'NOT ' || _condition
        ELSE '(' || _condition || ') IS NOT TRUE'
    END
$$;

-- True where any of the conditions is. Null ones are left out, and with none left so is the result.
CREATE OR REPLACE FUNCTION any_condition(VARIADIC _conditions text[]) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    _conditions := array_remove(_conditions, NULL);
    RETURN CASE WHEN cardinality(_conditions) > 1 THEN '(' || array_to_string(_conditions, ' OR ') || ')' ELSE _conditions[1] END;
END $$;

-- One value is compared with =, which lets an index give its rows in the order of its next column.
CREATE OR REPLACE FUNCTION in_condition(_expression text, _values anyarray) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN CASE cardinality(_values) WHEN 1 THEN format('%s = %L', _expression, _values[1]) ELSE format('%s = ANY (%L)', _expression, _values) END;
END $$;

-- Says nothing new about a card with a live membership, but the indexes on cards need it.
CREATE OR REPLACE FUNCTION live_cards_condition(_board_ids bigint[]) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT in_condition('c.board_id', _board_ids) || ' AND c.archived_at IS NULL'
$$;

-- In the rest, 'none' stands for having no value, and a filter that is not set gives null.

CREATE OR REPLACE FUNCTION one_of_condition(_column text, _values text[]) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    _named text[] := array_remove(_values, 'none');
BEGIN
    RETURN any_condition(
        CASE WHEN _named <> '{}' THEN in_condition(_column, _named) END,
        CASE WHEN _named <> _values THEN _column || ' IS NULL' END);
END $$;

-- True of a card that has any of these labels or assignees.
CREATE OR REPLACE FUNCTION tag_condition(_board_ids bigint[], _kind text, _values text[]) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    _ids    bigint[] := array_remove(_values, 'none');
    _column text := CASE _kind WHEN 'label' THEN 't.label_id' ELSE 't.user_id' END;
    _rows   text := format('SELECT FROM %I t WHERE %s AND t.card_id = m.card_id',
        CASE _kind WHEN 'label' THEN 'card_labels' ELSE 'card_assignees' END, in_condition('t.board_id', _board_ids));
BEGIN
    RETURN any_condition(
        CASE WHEN _ids <> '{}' THEN format('EXISTS (%s AND %s)', _rows, in_condition(_column, _ids)) END,
        CASE WHEN 'none' = ANY (_values) THEN format('NOT EXISTS (%s)', _rows) END);
END $$;

-- Commas separate a URL's values, so a space stands for one in a name.
CREATE OR REPLACE FUNCTION loose_name(_name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT lower(replace(_name, ',', ' ') COLLATE "und-x-icu")
$$;

CREATE OR REPLACE FUNCTION label_name_condition(_board_ids bigint[], _names text[]) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN CASE WHEN _names <> '{}' THEN coalesce(tag_condition(_board_ids, 'label', ARRAY(
        SELECT id::text FROM labels
        WHERE board_id = ANY (_board_ids) AND loose_name(name) IN (SELECT loose_name(asked) FROM unnest(_names) AS asked)
    )), 'false') END;
END $$;

-- Among the ids may be the names of imported people, such as 'name:Ann Lee', which are written like those of labels.
CREATE OR REPLACE FUNCTION assignee_condition(_board_ids bigint[], _values text[]) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    _names text[] := ARRAY(SELECT loose_name(substr(v, 6)) FROM unnest(_values) AS v WHERE v LIKE 'name:%');
BEGIN
    RETURN any_condition(
        tag_condition(_board_ids, 'assignee', ARRAY(SELECT v FROM unnest(_values) AS v WHERE v NOT LIKE 'name:%')),
        CASE WHEN _names <> '{}' THEN format('(c.old_assignees <> ''{}'' AND c.old_assignees && %L)', ARRAY(
            SELECT name FROM imported_people WHERE board_id = ANY (_board_ids) AND loose_name(name) = ANY (_names))) END);
END $$;

CREATE OR REPLACE FUNCTION columns_condition(_column_ids bigint[]) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT in_condition('m.column_id', _column_ids)
$$;

CREATE OR REPLACE FUNCTION state_condition(_board_ids bigint[], _state text) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN columns_condition(ARRAY(
        SELECT id FROM columns WHERE board_id = ANY (_board_ids) AND (kind IN ('todo', 'doing')) = (_state = 'open')));
END $$;

CREATE OR REPLACE FUNCTION blocked_condition() RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '(c.blocked OR c.open_blockers > 0)'
$$;

-- The due date of a card c as it is indexed, so that those with none come last.
CREATE OR REPLACE FUNCTION indexed_due_date() RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT 'coalesce(c.due_date, ''infinity'')'
$$;

CREATE OR REPLACE FUNCTION due_condition(_board_ids bigint[], _due text) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    _date constant text := indexed_due_date();
BEGIN
    RETURN CASE _due
        WHEN 'none' THEN _date || ' = ''infinity'''
        WHEN 'any' THEN _date || ' < ''infinity'''
        WHEN 'overdue' THEN days_condition(_board_ids, _date, 'past') || ' AND ' || state_condition(_board_ids, 'open')
        ELSE days_condition(_board_ids, _date, _due)
    END;
END $$;

CREATE OR REPLACE FUNCTION start_condition(_board_ids bigint[], _start text) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN CASE _start
        WHEN 'none' THEN 'c.start_date IS NULL'
        WHEN 'any' THEN 'c.start_date IS NOT NULL'
        ELSE days_condition(_board_ids, 'c.start_date', _start)
    END;
END $$;

-- True where the date is in the past, today, this week or the future, as the card's own board counts days.
CREATE OR REPLACE FUNCTION days_condition(_board_ids bigint[], _date text, _days text) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce(any_condition(VARIADIC ARRAY(
        SELECT concat_ws(' AND ',
            _date || ' ' || days_comparison(_days, today),
            CASE WHEN count(*) OVER () > 1 THEN in_condition('c.board_id', array_agg(id)) END)
        FROM boards, today_in(time_zone) AS today WHERE id = ANY (_board_ids) GROUP BY today
    )), 'false');
END $$;

CREATE OR REPLACE FUNCTION days_comparison(_days text, _today date) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT format(
        CASE _days WHEN 'past' THEN '< %L' WHEN 'today' THEN '= %L' WHEN 'week' THEN 'BETWEEN %L AND %L' WHEN 'future' THEN '> %L' END,
        to_char(_today, 'YYYY-MM-DD'), to_char(_today + 6, 'YYYY-MM-DD'))
$$;
