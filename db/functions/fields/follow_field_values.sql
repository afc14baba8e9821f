-- Checks and indexes the values of new cards, whoever writes them. A field, and each of its values, is looked at once.
CREATE OR REPLACE FUNCTION follow_first_values() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _given record;
BEGIN
    IF NOT EXISTS (SELECT FROM new_rows WHERE field_values <> '{}') THEN
        RETURN NULL;
    END IF;
    FOR _given IN
        SELECT field_on_board(board_id, key) AS field, array_agg(id) AS card_ids, array_agg(value) AS stored
        FROM new_rows, jsonb_each(field_values) GROUP BY board_id, key
    LOOP
        PERFORM check_field_value(_given.field, value) FROM (SELECT DISTINCT unnest(_given.stored) AS value OFFSET 0) each;
        PERFORM index_field_values(_given.field, _given.card_ids, _given.stored);
    END LOOP;
    RETURN NULL;
END $$;

-- Checks, indexes and records the values that change.
CREATE OR REPLACE FUNCTION follow_field_values() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM check_field_values(NEW.board_id, NEW.field_values);
    DELETE FROM field_entries
    WHERE card_id = NEW.id AND OLD.field_values -> field_id::text IS DISTINCT FROM NEW.field_values -> field_id::text;
    PERFORM record_field_values(OLD, NEW);
    PERFORM index_field_values(field_on_board(NEW.board_id, key), ARRAY[NEW.id], ARRAY[value])
    FROM jsonb_each(NEW.field_values) WHERE value IS DISTINCT FROM OLD.field_values -> key;
    RETURN NULL;
END $$;

-- Each card has the value in the same place of _values.
CREATE OR REPLACE FUNCTION index_field_values(_field custom_fields, _card_ids bigint[], _values jsonb[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO field_entries (card_id, field_id, key, number)
    SELECT card_id, _field.id,
           CASE _field.type
               WHEN 'number' THEN ''
               WHEN 'checkbox' THEN ''
               WHEN 'text' THEN left(fold_text(item), 500) -- at most 2,000 bytes, to fit an index entry
               WHEN 'url' THEN left(fold_text(item), 500)
               ELSE item
           END,
           CASE jsonb_typeof(value) WHEN 'number' THEN item::numeric ELSE (value = 'true')::integer END
    FROM unnest(_card_ids, _values) AS given (card_id, value), options_in(value) AS item;
END $$;

CREATE OR REPLACE TRIGGER follow_values_insert AFTER INSERT ON cards
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION follow_first_values();
CREATE OR REPLACE TRIGGER follow_values_update AFTER UPDATE OF field_values, board_id ON cards
    FOR EACH ROW WHEN (OLD.field_values <> '{}' OR NEW.field_values <> '{}') EXECUTE FUNCTION follow_field_values();

-- A row belongs to its field's board. It has the name that the field had then, as in "field:Severity", and the values as JSON.
CREATE OR REPLACE FUNCTION record_field_values(_old cards, _new cards) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _before jsonb := shown_on_board(_old.field_values, _old.board_id);
    _after  jsonb := shown_on_board(_new.field_values, _new.board_id);
BEGIN
    PERFORM record_changes(ARRAY(
        SELECT new_change(board_id, _new.id, 'field:' || name, (_before -> id::text)::text, (_after -> id::text)::text, _new_id => id)
        FROM custom_fields
        WHERE id = ANY (ARRAY(SELECT jsonb_object_keys(_before || _after)::bigint)) AND _before -> id::text IS DISTINCT FROM _after -> id::text
        ORDER BY board_id = _new.board_id, id));
END $$;
