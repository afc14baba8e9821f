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
    _asked record;
    _field custom_fields;
BEGIN
    FOR _asked IN SELECT * FROM jsonb_each(_patch) LOOP
        _field := field_on_board(_board_id, _asked.key);
        IF _field.removed_at IS NOT NULL THEN
            PERFORM refuse_field_value(_asked.key, format('The field “%s” has been removed.', _field.name));
        END IF;
        _values := jsonb_set_lax(_values, ARRAY[_asked.key], stored_value(_field, _asked.value, _values -> _asked.key), true, 'delete_key');
    END LOOP;
    RETURN _values;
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
