-- A sort is a list of runs, each of which an index can give in order: cards with a start date, say, and then those with none.
-- A run is the cards that pass its condition, ordered by its keys and then its id, which is from the keys' table: m, c, or the
-- field's entry e. Runs before the cursor are left out. In the one that holds it, after has the cursor's value for each key.
-- _after_key is null on a first page, and empty after a card with no value.
CREATE OR REPLACE FUNCTION sort_runs(_board_id bigint, _sort text, _after_key text)
RETURNS TABLE (condition text, keys text[], id text, after text[]) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _descending boolean := _sort LIKE '-%';
    _name       text := ltrim(_sort, '-');
    _due        constant text := indexed_due_date();
    _priorities text[];
    _key        text;
BEGIN
    IF _name LIKE 'field:%' THEN
        RETURN QUERY SELECT * FROM field_sort_runs(listed_field(ARRAY[_board_id], substr(_name, 7)::bigint), _descending, _after_key);
    ELSIF _name = 'priority' THEN
        _priorities := CASE WHEN _descending THEN '{low, medium, high, urgent, ""}' ELSE '{urgent, high, medium, low, ""}' END;
        RETURN QUERY
        SELECT coalesce('c.priority = ' || quote_literal(nullif(priority, '')), 'c.priority IS NULL'), '{}'::text[], 'c.id',
               CASE WHEN priority = _after_key THEN '{}'::text[] END
        FROM unnest(_priorities[coalesce(array_position(_priorities, _after_key), 1):]) AS priority;
    ELSIF _name IN ('start', 'estimate') THEN
        _key := CASE _name WHEN 'start' THEN 'c.start_date' ELSE 'c.estimate' END;
        RETURN QUERY SELECT _key || ' IS NOT NULL', ARRAY[_key], 'c.id', ARRAY[_after_key] WHERE _after_key IS DISTINCT FROM '';
        RETURN QUERY SELECT _key || ' IS NULL', '{}'::text[], 'c.id', CASE WHEN _after_key = '' THEN '{}'::text[] END;
    ELSIF _sort = '-due' THEN -- cards with no date go last either way
        RETURN QUERY SELECT _due || ' < ''infinity''', ARRAY[_due], 'c.id', ARRAY[_after_key] WHERE _after_key IS DISTINCT FROM 'infinity';
        RETURN QUERY SELECT _due || ' = ''infinity''', '{}'::text[], 'c.id', CASE WHEN _after_key = 'infinity' THEN '{}'::text[] END;
    ELSE
        _key := CASE _name
            WHEN 'manual' THEN 'm.position'
            WHEN 'due' THEN _due
            WHEN 'created' THEN 'c.created_at'
            WHEN 'updated' THEN 'm.updated_at'
            WHEN 'title' THEN 'c.title_key'
            WHEN 'key' THEN 'c.number'
        END;
        RETURN QUERY SELECT 'true', ARRAY[_key], CASE WHEN _key LIKE 'm.%' THEN 'm.card_id' ELSE 'c.id' END, ARRAY[_after_key];
    END IF;
END $$;

-- _after_key is what field_sort_key gave.
CREATE OR REPLACE FUNCTION field_sort_runs(_field custom_fields, _descending boolean, _after_key text)
RETURNS TABLE (condition text, keys text[], id text, after text[]) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _after       text[] := regexp_match(_after_key, '^([^:]+):(.*)$'); -- number and key
    _empty_first boolean := _field.type = 'checkbox' AND NOT _descending;
    _empty       text := field_condition(_field, '{none}');
    _after_empty text[] := CASE WHEN _after_key = '' THEN '{}'::text[] END;
BEGIN
    IF _empty_first AND _after IS NULL THEN
        RETURN QUERY SELECT _empty, '{}'::text[], 'c.id', _after_empty;
    END IF;
    IF _empty_first OR _after_empty IS NULL THEN
        IF _field.type IN ('select', 'multi_select') THEN
            RETURN QUERY SELECT * FROM option_sort_runs(_field, _descending, _after[1]::numeric);
        ELSE
            RETURN QUERY SELECT entry_condition(_field, '{any}'), '{e.key, e.number}'::text[], 'e.card_id',
                CASE WHEN _after IS NOT NULL THEN ARRAY[_after[2], _after[1]] END;
        END IF;
    END IF;
    IF NOT _empty_first THEN
        RETURN QUERY SELECT _empty, '{}'::text[], 'c.id', _after_empty;
    END IF;
END $$;

-- Options go in the field's order, which no index holds, and a card with several goes by its first. The next two options are a run
-- each. Later runs double in size and are sorted, so a thousand options that match nothing cost eleven queries.
CREATE OR REPLACE FUNCTION option_sort_runs(_field custom_fields, _descending boolean, _after_rank numeric)
RETURNS TABLE (condition text, keys text[], id text, after text[]) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _keys text[] := ARRAY(SELECT key FROM ranked_options(_field.id) ORDER BY rank);
    _rank text := format('array_position(%L::text[], e.key)', _keys);
    _first text := CASE WHEN _field.type = 'multi_select' THEN format(
        'NOT EXISTS (SELECT FROM field_entries other WHERE other.card_id = e.card_id AND other.field_id = %s AND array_position(%L::text[], other.key) < %s)',
        _field.id, _keys, _rank) END;
BEGIN
    RETURN QUERY
    SELECT concat_ws(' AND ', options_condition(_field.id, array_agg(key)), _first),
           CASE WHEN count(*) > 1 THEN ARRAY[_rank] ELSE '{}' END, 'e.card_id', CASE WHEN bool_or(rank = _after_rank) THEN '{}'::text[] END
    FROM (
        SELECT key, rank, ceil(log(2, row_number() OVER (ORDER BY CASE WHEN _descending THEN -rank ELSE rank END))) AS run
        FROM ranked_options(_field.id)
        WHERE _after_rank IS NULL OR CASE WHEN _descending THEN rank <= _after_rank ELSE rank >= _after_rank END
    ) remaining
    GROUP BY run ORDER BY run;
END $$;

-- Where a card stands in a sort by the field, for a cursor: a number or an option's rank, a colon and a key. Empty if it has no value.
CREATE OR REPLACE FUNCTION field_sort_key(_card_id bigint, _field_id bigint) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce((
        SELECT coalesce(o.rank || ':', e.number || ':' || e.key)
        FROM field_entries e JOIN custom_fields f ON f.id = e.field_id LEFT JOIN ranked_options(_field_id) o ON o.key = e.key
        WHERE e.card_id = _card_id AND e.field_id = _field_id
          AND CASE WHEN f.type IN ('select', 'multi_select') THEN o.rank IS NOT NULL ELSE f.type <> 'checkbox' OR e.number = 1 END
        ORDER BY o.rank LIMIT 1), '');
END $$;

CREATE OR REPLACE FUNCTION ranked_options(_field_id bigint) RETURNS TABLE (key text, rank bigint) LANGUAGE sql STABLE AS $$
    SELECT key, id FROM field_options WHERE field_id = _field_id AND removed_at IS NULL
$$;
