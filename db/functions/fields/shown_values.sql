-- Leaves out these fields' values if they or their options are removed, and gives the options their names.
CREATE OR REPLACE FUNCTION amend_values(_values jsonb, _field_ids text[]) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (_values - _field_ids) || (
        SELECT jsonb_strip_nulls(coalesce(jsonb_object_agg(f.id, CASE
            WHEN f.type NOT IN ('select', 'multi_select') THEN _values -> f.id::text
            ELSE options_as_value(f.type, ARRAY(
                SELECT name::text FROM field_options
                WHERE field_id = f.id AND key = ANY (ARRAY(SELECT options_in(_values -> f.id::text))) AND removed_at IS NULL ORDER BY id))
        END), '{}'))
        FROM custom_fields f WHERE f.id = ANY (_field_ids::bigint[]) AND f.removed_at IS NULL);
END $$;

-- A card's values as the API shows them, given its board's amended_field_ids.
CREATE OR REPLACE FUNCTION shown_values(_values jsonb, _amended_ids text[]) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN _values ?| _amended_ids THEN amend_values(_values, _amended_ids) ELSE _values END
$$;

CREATE OR REPLACE FUNCTION shown_on_board(_values jsonb, _board_id bigint) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN shown_values(_values, (SELECT amended_field_ids FROM boards WHERE id = _board_id));
END $$;

CREATE OR REPLACE FUNCTION list_amended_fields() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE boards b SET amended_field_ids = ARRAY(
        SELECT id::text FROM custom_fields WHERE board_id = b.id AND removed_at IS NOT NULL
        UNION
        SELECT field_id::text FROM field_options WHERE board_id = b.id AND (removed_at IS NOT NULL OR name <> key))
    WHERE b.id = NEW.board_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER list_amended AFTER UPDATE OF removed_at ON custom_fields FOR EACH ROW EXECUTE FUNCTION list_amended_fields();
CREATE OR REPLACE TRIGGER list_amended AFTER UPDATE ON field_options FOR EACH ROW EXECUTE FUNCTION list_amended_fields();
CREATE OR REPLACE TRIGGER list_amended_insert AFTER INSERT ON field_options
    FOR EACH ROW WHEN (NEW.name <> NEW.key) EXECUTE FUNCTION list_amended_fields();
