-- The part of an edit that sets custom fields, from values in the API's form. It checks no role.
-- Only the fields in _patch are written, so two people who set two fields both get their way.
CREATE OR REPLACE FUNCTION set_field_values(_card_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card   record;
    _values jsonb;
BEGIN
    SELECT board_id, field_values INTO _card FROM cards WHERE id = _card_id FOR NO KEY UPDATE;
    _values := patched_values(_card.board_id, _card.field_values, _patch);
    UPDATE cards SET field_values = _values WHERE id = _card_id AND field_values <> _values;
END $$;

-- Lays values in the API's form over stored ones.
CREATE OR REPLACE FUNCTION patched_values(_board_id bigint, _values jsonb, _patch jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
    _key   text;
    _value jsonb;
BEGIN
    FOR _key, _value IN SELECT * FROM jsonb_each(_patch) LOOP
        _values := jsonb_set_lax(_values, ARRAY[_key], stored_value(writable_field(_board_id, _key), _value, _values -> _key), true, 'delete_key');
    END LOOP;
    RETURN _values;
END $$;

-- The values to store for a list of new cards, by each card's place in it. A field, and each of its values, is looked up once.
CREATE OR REPLACE FUNCTION first_values(_board_id bigint, _cards jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT jsonb_object_agg(n, stored) FROM (
            SELECT n, jsonb_strip_nulls(jsonb_object_agg(key, stored)) AS stored
            FROM (
                SELECT key, writable_field(_board_id, key) AS field, array_agg(value) AS asked, array_agg(n) AS places
                FROM jsonb_array_elements(_cards) WITH ORDINALITY AS card (card, n), jsonb_each(card -> 'fields') GROUP BY key OFFSET 0
            ) fields
            CROSS JOIN LATERAL (
                SELECT stored_value(field, value, NULL) AS stored, array_agg(n) AS alike FROM unnest(asked, places) AS given (value, n) GROUP BY value OFFSET 0
            ) distinct_values
            CROSS JOIN unnest(alike) AS n
            GROUP BY n
        ) by_card);
END $$;

CREATE OR REPLACE FUNCTION writable_field(_board_id bigint, _key text) RETURNS custom_fields LANGUAGE plpgsql STABLE AS $$
DECLARE
    _field custom_fields := field_on_board(_board_id, _key);
BEGIN
    IF _field.removed_at IS NOT NULL THEN
        PERFORM refuse_field_value(_key, format('The field “%s” has been removed.', _field.name));
    END IF;
    RETURN _field;
END $$;

-- Null clears the field. A value of the wrong type passes, for the trigger to refuse.
CREATE OR REPLACE FUNCTION stored_value(_field custom_fields, _value jsonb, _current jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
    _unknown text;
BEGIN
    IF _value = 'null' OR _value = '""' AND _field.type IN ('text', 'url') THEN
        RETURN NULL;
    ELSIF NOT (_field.type = 'select' AND jsonb_typeof(_value) = 'string' OR _field.type = 'multi_select' AND is_list_of_texts(_value)) THEN
        RETURN _value;
    END IF;

    SELECT name INTO _unknown FROM options_in(_value) AS name WHERE option_key(_field.id, name) IS NULL LIMIT 1;
    IF FOUND THEN
        PERFORM refuse_field_value(_field.id::text, format('The field “%s” has no option “%s”.', _field.name, left(_unknown, 200)));
    END IF;
    -- A multi-select keeps the removed options that it had, which nobody could see to send, in case they are restored.
    RETURN options_as_value(_field.type, ARRAY(
        SELECT key FROM field_options
        WHERE field_id = _field.id AND (
            key IN (SELECT option_key(_field.id, asked) FROM options_in(_value) AS asked)
            OR _field.type = 'multi_select' AND removed_at IS NOT NULL AND _current ? key)
        ORDER BY id));
END $$;
