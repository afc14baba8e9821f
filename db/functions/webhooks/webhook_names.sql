-- The names beside an event's ids. A board is told nothing of any other, so a card elsewhere stays a bare id.

CREATE OR REPLACE FUNCTION webhook_column(_board_id bigint, _column_id bigint) RETURNS jsonb LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (SELECT jsonb_build_object('id', id, 'name', name, 'kind', kind) FROM columns WHERE board_id = _board_id AND id = _column_id);
END $$;

CREATE OR REPLACE FUNCTION webhook_card_key(_board_id bigint, _card_id bigint) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (SELECT card_key(board_id, number) FROM cards WHERE id = _card_id AND board_id + 0 = _board_id);
END $$;

-- A card's labels or assignees. A label that has been deleted since still has its name in the record.
CREATE OR REPLACE FUNCTION webhook_tags(_card jsonb, _field text) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT coalesce(jsonb_agg(jsonb_build_object('id', tag.id::bigint, 'name', coalesce(
            child_name(_field, tag.id::bigint),
            (SELECT max(old_value) FROM changes WHERE card_id = (_card ->> 'id')::bigint AND field = _field AND old_id = tag.id::bigint),
            ''))), '[]')
        FROM jsonb_array_elements_text(_card -> _field) AS tag (id));
END $$;

-- What to add to a card from card_as_of.
CREATE OR REPLACE FUNCTION webhook_card_names(_board_id bigint, _card jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN jsonb_build_object(
        'column', webhook_column(_board_id, (_card ->> 'column_id')::bigint),
        'labels', webhook_tags(_card, 'label_ids'),
        'assignees', webhook_tags(_card, 'assignee_ids'),
        'parent_key', webhook_card_key(_board_id, (_card ->> 'parent_id')::bigint),
        'field_names', (SELECT jsonb_object_agg(id, name) FROM custom_fields WHERE board_id = _board_id AND _card -> 'fields' ? id::text));
END $$;

-- An event's rows of the record, with their texts turned back into the types that the card's fields have.
CREATE OR REPLACE FUNCTION webhook_changes(_board_id bigint, _card jsonb, _changes jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT jsonb_agg(jsonb_build_object('field', c.field) || CASE
            WHEN c.field LIKE 'field:%' THEN jsonb_build_object(
                'field', 'fields.' || c.to_id, 'field_name', substr(c.field, length('field:') + 1), 'from', c."from"::jsonb, 'to', c."to"::jsonb)
            WHEN c.field = 'parent_id' OR c.field = ANY (enum_range(NULL::link_kind)::text[]) THEN jsonb_build_object(
                'from_id', c."from"::bigint, 'from', webhook_card_key(_board_id, c."from"::bigint),
                'to_id', c."to"::bigint, 'to', webhook_card_key(_board_id, c."to"::bigint))
            WHEN _card ? c.field AND c.field NOT IN ('label_ids', 'assignee_ids') THEN jsonb_build_object(
                'from', tracked_fields(jsonb_populate_record(NULL::cards, jsonb_build_object(c.field, c."from"))) -> c.field,
                'to', tracked_fields(jsonb_populate_record(NULL::cards, jsonb_build_object(c.field, c."to"))) -> c.field)
            ELSE jsonb_build_object('from', c."from", 'to', c."to", 'from_id', c.from_id, 'to_id', c.to_id)
        END)
        FROM jsonb_to_recordset(_changes) AS c (field text, "from" text, "to" text, from_id bigint, to_id bigint));
END $$;

-- Only the program knows its own address. A card that is gone from the board, or made up for a test, has none.
CREATE OR REPLACE FUNCTION with_addresses(_event jsonb, _public_url text) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    _board_url constant text := _public_url || '/boards/' || (_event #>> '{data,board,id}');
BEGIN
    IF _event #> '{data,card}' ?& '{key,column_id}' THEN
        _event := jsonb_set(_event, '{data,card,url}', to_jsonb(_board_url || '?card=' || (_event #>> '{data,card,key}')));
    END IF;
    RETURN jsonb_set(_event, '{data,board,url}', to_jsonb(_board_url));
END $$;
