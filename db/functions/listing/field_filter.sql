-- The field that a filter, a sort or lanes name.
CREATE OR REPLACE FUNCTION listed_field(_board_ids bigint[], _field_id bigint) RETURNS custom_fields LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    _field custom_fields;
BEGIN
    SELECT * INTO _field FROM custom_fields WHERE id = _field_id AND board_id = ANY (_board_ids) AND removed_at IS NULL;
    IF NOT FOUND THEN
        RAISE 'This board has no field with the id %.', _field_id USING ERRCODE = 'LW003';
    END IF;
    RETURN _field;
END $$;

-- True of a card whose field matches any of the values. A checkbox that was never set is as one that was cleared.
CREATE OR REPLACE FUNCTION field_condition(_field custom_fields, _values text[]) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _has   constant text := 'EXISTS (SELECT FROM field_entries e WHERE e.card_id = m.card_id AND %s)';
    _named text[] := array_remove(_values, 'none');
BEGIN
    IF _field.type = 'checkbox' THEN
        _named := array_remove(_named, 'false');
    END IF;
    RETURN any_condition(
        CASE WHEN _named <> '{}' THEN format(_has, entry_condition(_field, _named)) END,
        CASE WHEN _named <> _values THEN 'NOT ' || format(_has, entry_condition(_field, '{any}')) END);
END $$;

-- The same cards, for values other than none and false. Archived ones are among them, and one with several options may come twice.
CREATE OR REPLACE FUNCTION cards_with_values(_field custom_fields, _values text[]) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _ids bigint[];
BEGIN
    EXECUTE format('SELECT ARRAY(SELECT card_id FROM field_entries e WHERE %s)', entry_condition(_field, _values)) INTO _ids;
    RETURN _ids;
END $$;

-- True of the field's entries e that match any of the values.
CREATE OR REPLACE FUNCTION entry_condition(_field custom_fields, _values text[]) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _keys text[];
BEGIN
    IF _field.type NOT IN ('select', 'multi_select') THEN
        RETURN format('e.field_id = %s AND %s', _field.id, any_condition(VARIADIC ARRAY(
            SELECT value_condition(_field, value) FROM unnest(_values) AS value)));
    END IF;

    IF NOT array_remove(_values, 'any') <@ ARRAY(SELECT id::text FROM field_options WHERE field_id = _field.id AND removed_at IS NULL) THEN
        RAISE 'The filter names an option that the field “%” does not have. Give options by id.', _field.name USING ERRCODE = 'LW003';
    END IF;
    IF 'any' = ANY (_values) AND NOT EXISTS (SELECT FROM field_options WHERE field_id = _field.id AND removed_at IS NOT NULL) THEN
        RETURN format('e.field_id = %s', _field.id);
    END IF;
    _keys := ARRAY(SELECT key FROM field_options WHERE field_id = _field.id AND removed_at IS NULL AND _values && ARRAY['any', id::text]);
    RETURN options_condition(_field.id, _keys);
END $$;

-- An option's number is always 0. Saying so lets the index give its cards in order of id.
CREATE OR REPLACE FUNCTION options_condition(_field_id bigint, _keys text[]) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT format('e.field_id = %s AND %s AND e.number = 0', _field_id, in_condition('e.key', _keys))
$$;

CREATE OR REPLACE FUNCTION value_condition(_field custom_fields, _value text) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _condition text := CASE
        WHEN _field.type = 'checkbox' THEN CASE WHEN _value IN ('true', 'any') THEN 'e.key = '''' AND e.number = 1' END
        WHEN _value = 'any' THEN 'true'
        WHEN _field.type = 'number' THEN 'e.key = '''' AND ' || range_condition('e.number', _value, '-?[0-9]+(\.[0-9]+)?')
        WHEN _field.type = 'date' THEN coalesce(
            'e.key ' || days_comparison(_value, (SELECT today_in(time_zone) FROM boards WHERE id = _field.board_id)),
            range_condition('e.key', _value, '[0-9]{4}-[0-9]{2}-[0-9]{2}'))
        WHEN _value LIKE '~%' THEN has_words_condition('e.key', substr(_value, 2))
    END;
BEGIN
    IF _condition IS NULL THEN
        RAISE 'A filter by the field “%” takes none, any, %.', _field.name, CASE _field.type
            WHEN 'checkbox' THEN 'true or false'
            WHEN 'number' THEN 'a number, or a range such as 1..5 or 3..'
            WHEN 'date' THEN 'past, today, week, future, a date, or a range such as 2027-03-01..2027-03-31'
            ELSE 'or ~ and some words'
        END USING ERRCODE = 'LW003';
    END IF;
    RETURN _condition;
END $$;

-- For "3", "1..5", "3.." or "..5", where each end matches _pattern. Null for anything else.
CREATE OR REPLACE FUNCTION range_condition(_column text, _range text, _pattern text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE
        WHEN _range ~ format('^%s$', _pattern) THEN format('%s = %L', _column, _range)
        WHEN _range ~ format('^(%1$s)?\.\.(%1$s)?$', _pattern) THEN nullif(concat_ws(' AND ',
            _column || ' >= ' || quote_literal(nullif(split_part(_range, '..', 1), '')),
            _column || ' <= ' || quote_literal(nullif(split_part(_range, '..', 2), ''))), '')
    END
$$;
