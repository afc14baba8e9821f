-- Does to a card what dragging it to another swimlane does. _lane is the API's LaneChange.
CREATE OR REPLACE FUNCTION change_lane(_actor bigint, _card_id bigint, _lane jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _add    bigint[] := array_remove(ARRAY[(_lane ->> 'to')::bigint], NULL);
    _remove bigint[] := array_remove(ARRAY[(_lane ->> 'from')::bigint], NULL);
BEGIN
    CASE _lane ->> 'kind'
        WHEN 'label' THEN PERFORM tag_cards(_actor, ARRAY[_card_id], _add, _remove, NULL, NULL);
        WHEN 'assignee' THEN PERFORM tag_cards(_actor, ARRAY[_card_id], NULL, NULL, _add, _remove);
        WHEN 'parent' THEN PERFORM set_parent(_actor, _card_id, _add[1]);
        WHEN 'priority' THEN PERFORM edit_card(_actor, _card_id, jsonb_build_object('priority', _lane -> 'value'));
        WHEN 'blocked' THEN PERFORM change_blocked_lane(_actor, _card_id, _lane ->> 'value' = 'true');
        ELSE PERFORM change_field_lane(_actor, _card_id, _lane);
    END CASE;
END $$;

CREATE OR REPLACE FUNCTION change_blocked_lane(_actor bigint, _card_id bigint, _blocked boolean) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _waiting text;
BEGIN
    PERFORM edit_card(_actor, _card_id, jsonb_build_object('blocked', _blocked));
    SELECT card_key(board_id, number) INTO _waiting FROM cards WHERE id = _card_id AND NOT _blocked AND open_blockers > 0;
    IF FOUND THEN
        RAISE '% is blocked by another card. Finish that one, or remove the link.', _waiting USING ERRCODE = 'LW003';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION change_field_lane(_actor bigint, _card_id bigint, _lane jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _field custom_fields := lane_field(authorize_card(_actor, _card_id, 'editor'), _lane ->> 'kind');
    _from  bigint := _lane ->> 'from';
    _to    bigint := _lane ->> 'to';
    _held  jsonb := CASE _field.type WHEN 'multi_select' THEN lane_value(_card_id, _lane ->> 'kind') END;
BEGIN
    IF (_field.type = 'checkbox') <> (_lane ? 'value') THEN
        RAISE 'A checkbox''s lane takes a value, and a select''s takes an option''s id.' USING ERRCODE = 'LW003';
    ELSIF _to IS NOT NULL AND NOT EXISTS (SELECT FROM field_options WHERE id = _to AND field_id = _field.id AND removed_at IS NULL) THEN
        RAISE 'The field “%” has no such option.', _field.name USING ERRCODE = 'LW003';
    END IF;
    PERFORM set_field_values(_card_id, jsonb_build_object(_field.id, CASE _field.type
        WHEN 'checkbox' THEN to_jsonb((_lane ->> 'value')::boolean)
        ELSE options_as_value(_field.type, ARRAY(
            SELECT name FROM field_options
            WHERE field_id = _field.id AND removed_at IS NULL AND (id = _to OR _held ? key AND id IS DISTINCT FROM _from)))
    END));
END $$;

-- The field of lanes such as "field:6", and null for other kinds.
CREATE OR REPLACE FUNCTION lane_field(_board_id bigint, _kind text) RETURNS custom_fields LANGUAGE plpgsql STABLE AS $$
DECLARE
    _field custom_fields := listed_field(ARRAY[_board_id], substring(_kind FROM '^field:(.*)')::bigint);
BEGIN
    IF _field.type NOT IN ('select', 'multi_select', 'checkbox') THEN
        RAISE 'The field “%” cannot make lanes: only a select, a multi-select or a checkbox can.', _field.name USING ERRCODE = 'LW003';
    END IF;
    RETURN _field;
END $$;

-- What an undo has to put back after a change of lane: the priority, the reason if the card is marked as blocked, or
-- the field's stored value. Null for the other kinds, which reverse_move compares by itself.
CREATE OR REPLACE FUNCTION lane_value(_card_id bigint, _kind text) RETURNS jsonb LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (
        SELECT CASE _kind
            WHEN 'priority' THEN to_jsonb(priority)
            WHEN 'blocked' THEN CASE WHEN blocked THEN to_jsonb(blocked_reason) END
            ELSE field_values -> substring(_kind FROM '^field:(.*)')
        END
        FROM cards WHERE id = _card_id);
END $$;

CREATE OR REPLACE FUNCTION restore_lane_value(_actor bigint, _card_id bigint, _kind text, _from jsonb, _to jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_card(_actor, _card_id, 'editor');
    _field    custom_fields := lane_field(_board_id, _kind);
BEGIN
    IF lane_value(_card_id, _kind) IS DISTINCT FROM _from THEN
        RAISE '% has been changed since.', (SELECT card_key(board_id, number) FROM cards WHERE id = _card_id) USING ERRCODE = 'LW016';
    ELSIF _kind = 'priority' THEN
        PERFORM write_card_fields(_card_id, jsonb_build_object('priority', _to));
    ELSIF _kind = 'blocked' THEN
        PERFORM write_card_fields(_card_id, jsonb_build_object('blocked', _to IS NOT NULL, 'blocked_reason', _to));
    ELSIF _field.id IS NOT NULL THEN
        UPDATE cards SET field_values = jsonb_set_lax(field_values, ARRAY[_field.id::text], _to, true, 'delete_key') WHERE id = _card_id;
    END IF;
END $$;
