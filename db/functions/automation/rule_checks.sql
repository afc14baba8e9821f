CREATE OR REPLACE FUNCTION check_rule_form(_trigger jsonb, _actions jsonb) RETURNS void LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    PERFORM check_rule_part(_trigger, '{
        "card.created":       {"takes": ["column_id"]},
        "card.moved":         {"takes": ["column_id"]},
        "card.labeled":       {"takes": ["label_id"]},
        "card.priority_set":  {"takes": ["priority"]},
        "card.field_set":     {"needs": ["field_id"], "takes": ["value"]},
        "card.children_done": {},
        "card.tasks_done":    {},
        "card.due":           {},
        "card.stayed":        {"needs": ["column_id", "days"]}
    }');
    PERFORM check_rule_part(action, '{
        "move":          {"needs": ["column_id"]},
        "assign":        {"takes": ["user_id"]},
        "unassign":      {"takes": ["user_id"]},
        "label":         {"needs": ["label_id"]},
        "unlabel":       {"needs": ["label_id"]},
        "set_priority":  {"takes": ["priority"]},
        "set_field":     {"needs": ["field_id"], "takes": ["value"]},
        "set_date":      {"takes": ["date", "field_id", "days"]},
        "comment":       {"needs": ["body"]},
        "add_checklist": {"needs": ["template_id"]},
        "archive":       {}
    }') FROM jsonb_array_elements(_actions) AS action;

    IF (_actions - -1) @> '[{"type": "archive"}]' THEN
        RAISE 'Archiving must be a rule''s last action.' USING ERRCODE = 'LW003';
    ELSIF _actions @? '$[*] ? (@.type == "set_date" && (exists(@.date) && exists(@.field_id) || !exists(@.date) && !exists(@.field_id)))' THEN
        RAISE 'In a rule, set_date needs either date or field_id.' USING ERRCODE = 'LW003';
    ELSIF _actions @? '$[*] ? (@.type == "comment" && !(@.body like_regex "[^[:space:]]"))' THEN
        RAISE 'A rule''s comment cannot be blank.' USING ERRCODE = 'LW003';
    ELSIF _trigger ->> 'type' IN ('card.due', 'card.stayed') AND _actions @? '$[*] ? (@.type == "assign" && !exists(@.user_id))' THEN
        RAISE 'No person sets off a timed rule, so choose whom it assigns.' USING ERRCODE = 'LW003';
    END IF;
END $$;

-- A trigger or an action must have the keys that its type needs, and may have those that it takes.
CREATE OR REPLACE FUNCTION check_rule_part(_part jsonb, _forms jsonb) RETURNS void LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    _type  text := _part ->> 'type';
    _needs text[] := ARRAY(SELECT jsonb_array_elements_text(_forms -> _type -> 'needs'));
    _takes text[] := ARRAY(SELECT jsonb_array_elements_text(_forms -> _type -> 'takes'));
    _stray text := (SELECT min(key) FROM jsonb_object_keys(_part - 'type' - _needs - _takes) AS key);
BEGIN
    IF _forms -> _type IS NULL THEN
        RAISE 'A rule cannot have the type “%” there.', left(_type, 40) USING ERRCODE = 'LW003';
    ELSIF NOT _part ?& _needs THEN
        RAISE 'In a rule, % needs %.', _type, array_to_string(_needs, ' and ') USING ERRCODE = 'LW003';
    ELSIF _stray IS NOT NULL THEN
        RAISE 'In a rule, % takes no %.', _type, _stray USING ERRCODE = 'LW003';
    END IF;
END $$;

-- Refuses a rule that names what its board does not have, or a value that does not suit its field.
CREATE OR REPLACE FUNCTION check_rule_fits(_board_id bigint, _author_id bigint, _trigger jsonb, _condition jsonb, _actions jsonb)
RETURNS void LANGUAGE plpgsql STABLE AS $$
DECLARE
    _part  record;
    _field custom_fields;
    _gone  text;
BEGIN
    FOR _part IN
        SELECT * FROM jsonb_to_recordset(_trigger || _actions || condition_parts(_condition))
            AS (type text, column_id bigint, label_id bigint, user_id bigint, field_id bigint, template_id bigint, parent_id bigint, value jsonb)
    LOOP
        SELECT * INTO _field FROM custom_fields WHERE board_id = _board_id AND id = _part.field_id AND removed_at IS NULL;
        _gone := CASE
            WHEN _part.column_id IS NOT NULL AND NOT EXISTS (
                SELECT FROM columns WHERE board_id = _board_id AND id = _part.column_id AND archived_at IS NULL) THEN 'column'
            WHEN _part.label_id IS NOT NULL AND NOT EXISTS (SELECT FROM labels WHERE board_id = _board_id AND id = _part.label_id) THEN 'label'
            WHEN _part.user_id IS NOT NULL AND NOT EXISTS (SELECT FROM members WHERE board_id = _board_id AND user_id = _part.user_id) THEN 'member'
            WHEN _part.parent_id IS NOT NULL AND NOT is_possible_parent(_board_id, _author_id, _part.parent_id) THEN 'parent'
            WHEN _part.template_id IS NOT NULL AND NOT EXISTS (
                SELECT FROM card_templates WHERE board_id = _board_id AND id = _part.template_id) THEN 'template'
            WHEN _part.field_id IS NOT NULL AND _field.id IS NULL THEN 'field'
            WHEN _part.type = 'set_date' AND _field.type <> 'date' THEN 'date field'
        END;
        IF _gone IS NOT NULL THEN
            RAISE 'The rule names a % that this board does not have.', _gone USING ERRCODE = 'LW003';
        ELSIF _part.type = 'assign' AND EXISTS (SELECT FROM users WHERE id = _part.user_id AND deactivated_at IS NOT NULL) THEN
            RAISE 'The rule assigns someone who has been deactivated.' USING ERRCODE = 'LW003';
        END IF;
        IF _part.value IS NOT NULL THEN
            PERFORM check_field_values(_board_id, jsonb_strip_nulls(jsonb_build_object(_field.id, stored_value(_field, _part.value, NULL))));
        END IF;
    END LOOP;
    PERFORM card_filter(_board_id, _author_id, _condition);
END $$;

-- The columns, fields and parents that a condition names, in the form of a rule's other parts. card_filter checks the rest.
CREATE OR REPLACE FUNCTION condition_parts(_condition jsonb) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT coalesce(jsonb_agg(jsonb_build_object(kind || '_id', split_part(term, ':', 1))), '[]')
    FROM unnest('{column, field, parent}'::text[]) AS kind, jsonb_array_elements_text(_condition -> kind) AS term WHERE term <> 'none'
$$;

-- A card that the user cannot see counts only while it has a child on the board.
CREATE OR REPLACE FUNCTION is_possible_parent(_board_id bigint, _user_id bigint, _card_id bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM cards c JOIN board_access a ON a.board_id = c.board_id WHERE c.id = _card_id AND a.user_id = _user_id)
        OR EXISTS (SELECT FROM cards WHERE parent_id = _card_id AND board_id = _board_id)
$$;

-- Why the rule cannot run as it stands, or null.
CREATE OR REPLACE FUNCTION rule_problem(_rule_id bigint) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    PERFORM check_rule_fits(board_id, author_id, trigger, condition, actions) FROM board_rules WHERE id = _rule_id;
    RETURN NULL;
EXCEPTION WHEN SQLSTATE 'LW003' OR data_exception THEN
    RETURN SQLERRM;
END $$;
