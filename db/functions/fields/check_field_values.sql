CREATE OR REPLACE FUNCTION refuse_field_value(_field_id text, _message text) RETURNS void LANGUAGE plpgsql STABLE AS $$
BEGIN
    RAISE '%', _message USING ERRCODE = 'LW003', DETAIL = jsonb_build_object(
        'errors', jsonb_build_array(jsonb_build_object('location', 'body.fields.' || left(_field_id, 40), 'message', _message)));
END $$;

-- The field, even if removed, that a key of the values names.
CREATE OR REPLACE FUNCTION field_on_board(_board_id bigint, _key text) RETURNS custom_fields LANGUAGE plpgsql STABLE AS $$
DECLARE
    _field_id bigint := substring(_key FROM '^[1-9][0-9]{0,17}$');
    _field    custom_fields;
BEGIN
    SELECT * INTO _field FROM custom_fields WHERE board_id = _board_id AND id = _field_id;
    IF NOT FOUND THEN
        PERFORM refuse_field_value(_key, format('The card''s board has no field with the id “%s”.', left(_key, 40)));
    END IF;
    RETURN _field;
END $$;

CREATE OR REPLACE FUNCTION is_list_of_texts(_value jsonb) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT jsonb_typeof(_value) = 'array' AND NOT _value @? 'strict $[*] ? (@.type() != "string")'
$$;

-- Refuses stored values that do not suit their fields.
CREATE OR REPLACE FUNCTION check_field_values(_board_id bigint, _values jsonb) RETURNS void LANGUAGE plpgsql STABLE AS $$
BEGIN
    PERFORM check_field_value(field_on_board(_board_id, key), value) FROM jsonb_each(_values);
END $$;

CREATE OR REPLACE FUNCTION check_field_value(_field custom_fields, _value jsonb) RETURNS void LANGUAGE plpgsql STABLE AS $$
DECLARE
    _text  text := CASE jsonb_typeof(_value) WHEN 'string' THEN _value #>> '{}' END;
    _suits boolean;
BEGIN
    CASE _field.type
        WHEN 'text' THEN _suits := length(_text) BETWEEN 1 AND 1000 AND _text !~ '[\n\r]';
        WHEN 'number' THEN _suits := jsonb_typeof(_value) = 'number' AND _value BETWEEN '-1e15' AND '1e15';
        WHEN 'date' THEN _suits := _text ~ '^(19|[2-9][0-9])[0-9]{2}-[0-9]{2}-[0-9]{2}$' AND _value @? '$.datetime("YYYY-MM-DD")';
        WHEN 'checkbox' THEN _suits := jsonb_typeof(_value) = 'boolean';
        WHEN 'url' THEN _suits := length(_text) <= 2000 AND _text ~* '^(https?://|mailto:)[^[:space:][:cntrl:]]+$';
        WHEN 'select' THEN _suits := EXISTS (SELECT FROM field_options WHERE field_id = _field.id AND key = _text);
        WHEN 'multi_select' THEN _suits := CASE WHEN is_list_of_texts(_value) THEN nullif(jsonb_array_length(_value), 0) = (
            SELECT count(*) FROM field_options WHERE field_id = _field.id AND key = ANY (ARRAY(SELECT options_in(_value)))) END;
    END CASE;
    IF _suits IS NOT TRUE THEN
        PERFORM refuse_field_value(_field.id::text, format('The field “%s” takes %s.', _field.name, CASE _field.type
            WHEN 'text' THEN 'one line of text, of at most 1,000 characters'
            WHEN 'number' THEN 'a number from -10¹⁵ to 10¹⁵'
            WHEN 'date' THEN 'a date such as 2027-03-12, in the years 1900 to 9999'
            WHEN 'checkbox' THEN 'true or false'
            WHEN 'url' THEN 'an address that starts with https://, http:// or mailto:, with no spaces and at most 2,000 characters'
            WHEN 'select' THEN 'the name of one of its options'
            WHEN 'multi_select' THEN 'a list of the names of its options'
        END));
    END IF;
END $$;

-- Or an import could leave a copy that cannot be restored.
CREATE OR REPLACE FUNCTION check_taken_values() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM check_field_values(NEW.board_id, NEW.field_values);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER check_values AFTER INSERT ON taken_cards FOR EACH ROW EXECUTE FUNCTION check_taken_values();
