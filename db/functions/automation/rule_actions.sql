-- Does all of a rule's actions to a card, or none, and logs which. A null chain starts a new one.
CREATE OR REPLACE FUNCTION run_rule(_rule board_rules, _card_id bigint, _chain bigint, _depth integer, _set_off_by bigint)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _deepest constant integer := 5;
    _outcome text := 'stopped';
    _reason  text;
    _action  jsonb;
    _place   record_place;
BEGIN
    IF EXISTS (SELECT FROM rule_runs WHERE rule_id = _rule.id AND chain = _chain AND outcome <> 'stopped') THEN
        _reason := 'It had already run in this chain of rules.';
    ELSIF _depth > _deepest THEN
        _reason := format('A chain of rules stops after %s steps.', _deepest);
    ELSE
        BEGIN
            PERFORM check_rule_fits(_rule.board_id, _rule.author_id, _rule.trigger, _rule.condition, _rule.actions);
            PERFORM begin_automation(format('Rule “%s”', _rule.name));
            FOR _action IN SELECT jsonb_array_elements(_rule.actions) LOOP
                PERFORM apply_rule_action(_rule, _card_id, _action, _set_off_by);
            END LOOP;
            SELECT rev, command, card_id INTO _place FROM card_events
            WHERE board_id = _rule.board_id AND rev = (SELECT committed_revision(_rule.board_id) + 1)
              AND command = (SELECT current_command()) AND card_id = _card_id LIMIT 1;
            PERFORM end_automation();
            _outcome := 'done';
        EXCEPTION WHEN OTHERS THEN
            IF NOT is_refusal(SQLSTATE) THEN
                RAISE;
            END IF;
            _outcome := 'refused';
            _reason := CASE WHEN SQLSTATE LIKE 'LW%' THEN SQLERRM ELSE format('The card could not take the change: %s.', SQLERRM) END;
        END;
    END IF;
    INSERT INTO rule_runs (rule_id, card_id, outcome, reason, chain, depth, set_off_by, rev, command)
    VALUES (_rule.id, _card_id, _outcome, coalesce(_reason, ''), coalesce(_chain, nextval('rule_chains')), _depth, _set_off_by,
            _place.rev, _place.command);
END $$;

CREATE OR REPLACE FUNCTION apply_rule_action(_rule board_rules, _card_id bigint, _action jsonb, _set_off_by bigint)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _actor     bigint := _rule.author_id;
    _column_id bigint := _action ->> 'column_id';
    _label_id  bigint := _action ->> 'label_id';
    _user_id   bigint := _action ->> 'user_id';
    _field_id  text := _action ->> 'field_id';
    _date      date;
BEGIN
    CASE _action ->> 'type'
    WHEN 'move' THEN
        -- A card that is there already keeps its place.
        PERFORM move_card(_actor, _card_id, _column_id)
        WHERE NOT EXISTS (SELECT FROM memberships WHERE card_id = _card_id AND left_at IS NULL AND column_id = _column_id);
    WHEN 'assign' THEN
        _user_id := coalesce(_user_id, _set_off_by);
        IF NOT EXISTS (SELECT FROM members WHERE board_id = _rule.board_id AND user_id = _user_id) THEN
            RAISE 'No member of the board set the rule off, so there was nobody to assign.' USING ERRCODE = 'LW003';
        END IF;
        PERFORM tag_cards(_actor, ARRAY[_card_id], NULL, NULL, ARRAY[_user_id], NULL);
    WHEN 'unassign' THEN
        PERFORM tag_cards(_actor, ARRAY[_card_id], NULL, NULL, NULL, ARRAY(
            SELECT user_id FROM card_assignees WHERE card_id = _card_id AND user_id = coalesce(_user_id, user_id)));
    WHEN 'label' THEN
        PERFORM tag_cards(_actor, ARRAY[_card_id], ARRAY[_label_id], NULL, NULL, NULL);
    WHEN 'unlabel' THEN
        PERFORM tag_cards(_actor, ARRAY[_card_id], NULL, ARRAY[_label_id], NULL, NULL);
    WHEN 'set_priority' THEN
        PERFORM edit_card(_actor, _card_id, jsonb_build_object('priority', _action -> 'priority'));
    WHEN 'set_field' THEN
        PERFORM edit_card(_actor, _card_id, jsonb_build_object('fields', jsonb_build_object(_field_id, _action -> 'value')));
    WHEN 'set_date' THEN
        _date := (SELECT today_in(time_zone) FROM boards WHERE id = _rule.board_id) + (_action ->> 'days')::integer;
        PERFORM edit_card(_actor, _card_id, CASE
            WHEN _field_id IS NULL THEN jsonb_build_object(_action ->> 'date', _date)
            ELSE jsonb_build_object('fields', jsonb_build_object(_field_id, _date))
        END);
    WHEN 'comment' THEN
        PERFORM add_comment(_actor, _card_id, _action ->> 'body');
    WHEN 'add_checklist' THEN
        PERFORM add_template_checklist(_actor, _card_id, (_action ->> 'template_id')::bigint);
    WHEN 'archive' THEN
        PERFORM archive_card(_actor, _card_id);
    END CASE;
END $$;
