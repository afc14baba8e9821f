-- Leaves out removed fields and options, and gives renamed options their names. It runs for each
-- card of a listing, so it makes no query: PL/pgSQL evaluates plain expressions without the executor.
CREATE OR REPLACE FUNCTION amend_values(_values jsonb, _field_ids text[], _options jsonb) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    _id    text;
    _keys  jsonb;
    _name  jsonb;
    _names jsonb;
BEGIN
    FOREACH _id IN ARRAY _field_ids LOOP
        CONTINUE WHEN NOT _values ? _id;
        _keys := CASE WHEN _options ? _id THEN '[]' || (_values -> _id) ELSE '[]' END;
        _names := '[]';
        FOR _i IN 0 .. jsonb_array_length(_keys) - 1 LOOP
            _name := coalesce(_options -> _id -> (_keys ->> _i), _keys -> _i);
            CONTINUE WHEN _name = 'null';
            _names := _names || _name;
        END LOOP;
        CONTINUE WHEN _names = _keys AND _options ? _id;
        _values := jsonb_set_lax(_values, ARRAY[_id],
            CASE jsonb_typeof(_values -> _id) WHEN 'array' THEN nullif(_names, '[]') ELSE _names -> 0 END, true, 'delete_key');
    END LOOP;
    RETURN _values;
END $$;

-- A card's values as the API shows them, given its board's amended_field_ids and amended_options.
CREATE OR REPLACE FUNCTION shown_values(_values jsonb, _field_ids text[], _options jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN _values ?| _field_ids THEN amend_values(_values, _field_ids, _options) ELSE _values END
$$;

CREATE OR REPLACE FUNCTION shown_on_board(_values jsonb, _board_id bigint) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT shown_values(_values, amended_field_ids, amended_options) FROM boards WHERE id = _board_id);
END $$;

CREATE OR REPLACE FUNCTION list_amended_fields() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE boards SET (amended_field_ids, amended_options) = (
        SELECT coalesce(array_agg(f.id::text), '{}'), coalesce(jsonb_object_agg(f.id, o.names) FILTER (WHERE f.removed_at IS NULL), '{}')
        FROM custom_fields f CROSS JOIN LATERAL (
            SELECT jsonb_object_agg(key, CASE WHEN removed_at IS NULL THEN name END) AS names
            FROM field_options WHERE field_id = f.id AND (removed_at IS NOT NULL OR name <> key)
        ) o
        WHERE f.board_id = NEW.board_id AND (f.removed_at IS NOT NULL OR o.names IS NOT NULL))
    WHERE id = NEW.board_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER list_amended AFTER UPDATE OF removed_at ON custom_fields FOR EACH ROW EXECUTE FUNCTION list_amended_fields();
CREATE OR REPLACE TRIGGER list_amended AFTER UPDATE ON field_options FOR EACH ROW EXECUTE FUNCTION list_amended_fields();
CREATE OR REPLACE TRIGGER list_amended_insert AFTER INSERT ON field_options
    FOR EACH ROW WHEN (NEW.name <> NEW.key) EXECUTE FUNCTION list_amended_fields();
