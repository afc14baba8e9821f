CREATE OR REPLACE FUNCTION add_field_option(_actor bigint, _field_id bigint, _name text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _field     custom_fields := authorize_field(_actor, _field_id);
    _option_id bigint;
BEGIN
    IF _field.type NOT IN ('select', 'multi_select') THEN
        RAISE 'Only a select or a multi-select field has options.' USING ERRCODE = 'LW003';
    END IF;
    INSERT INTO field_options (board_id, field_id, name, key)
    VALUES (_field.board_id, _field_id, _name,
            CASE WHEN EXISTS (SELECT FROM field_options WHERE field_id = _field_id AND key = _name) THEN gen_random_uuid()::text ELSE _name END)
    RETURNING id INTO _option_id;
    RETURN _option_id;
END $$;

CREATE OR REPLACE FUNCTION authorize_field_option(_actor bigint, _option_id bigint, _even_if_removed boolean DEFAULT false)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, (
        SELECT f.board_id FROM field_options o JOIN custom_fields f ON f.id = o.field_id
        WHERE o.id = _option_id AND f.removed_at IS NULL AND (o.removed_at IS NULL OR _even_if_removed)
    ), 'editor', 'option');
END $$;

CREATE OR REPLACE FUNCTION rename_field_option(_actor bigint, _option_id bigint, _name text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_field_option(_actor, _option_id);
    UPDATE field_options SET name = _name WHERE id = _option_id;
END $$;

CREATE OR REPLACE FUNCTION set_field_option_removed(_actor bigint, _option_id bigint, _removed boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_field_option(_actor, _option_id, _even_if_removed => true);
    UPDATE field_options SET removed_at = CASE WHEN _removed THEN coalesce(removed_at, clock_timestamp()) END WHERE id = _option_id;
END $$;

-- The key of the field's option with this name, in any letter case.
CREATE OR REPLACE FUNCTION option_key(_field_id bigint, _name text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT key FROM field_options
    WHERE field_id = _field_id AND lower(name COLLATE "und-x-icu") = lower(_name COLLATE "und-x-icu") AND removed_at IS NULL
$$;

-- The options in a value, whether it is a select's one or a multi-select's list.
CREATE OR REPLACE FUNCTION options_in(_value jsonb) RETURNS SETOF text LANGUAGE sql IMMUTABLE AS $$
    SELECT jsonb_array_elements_text('[]' || _value)
$$;

-- The reverse of options_in. No options are no value.
CREATE OR REPLACE FUNCTION options_as_value(_type field_type, _options text[]) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT CASE _type WHEN 'select' THEN to_jsonb(_options[1]) ELSE to_jsonb(nullif(_options, '{}')) END
$$;
