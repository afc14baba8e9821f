-- Checks, indexes and records a card's values, whoever writes them.
CREATE OR REPLACE FUNCTION follow_field_values() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM check_field_values(NEW.board_id, NEW.field_values);
    IF TG_OP = 'UPDATE' THEN
        DELETE FROM field_entries
        WHERE card_id = NEW.id AND OLD.field_values -> field_id::text IS DISTINCT FROM NEW.field_values -> field_id::text;
        PERFORM record_field_values(OLD, NEW);
    END IF;

    INSERT INTO field_entries (card_id, field_id, key, number)
    SELECT NEW.id, v.key::bigint,
           CASE (SELECT type FROM custom_fields WHERE id = v.key::bigint)
               WHEN 'number' THEN ''
               WHEN 'checkbox' THEN ''
               WHEN 'text' THEN left(fold_text(item), 500) -- at most 2,000 bytes, to fit an index entry
               WHEN 'url' THEN left(fold_text(item), 500)
               ELSE item
           END,
           CASE jsonb_typeof(v.value) WHEN 'number' THEN item::numeric ELSE (v.value = 'true')::integer END
    FROM jsonb_each(NEW.field_values) v, options_in(v.value) AS item
    WHERE v.value IS DISTINCT FROM OLD.field_values -> v.key;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER follow_values_insert AFTER INSERT ON cards
    FOR EACH ROW WHEN (NEW.field_values <> '{}') EXECUTE FUNCTION follow_field_values();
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
