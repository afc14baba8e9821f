-- The commands for the rules that people give their boards. docs/automation.md describes them.

CREATE OR REPLACE FUNCTION create_rule(
    _actor bigint, _board_id bigint, _name text, _trigger jsonb, _condition jsonb, _actions jsonb, _paused boolean DEFAULT false
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _rule_id bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    PERFORM check_rule_form(_trigger, _actions);
    _condition := with_people_by_id(_board_id, _actor, _condition);
    -- An import may bring a rule whose column or label is gone.
    IF NOT importing() THEN
        PERFORM check_rule_fits(_board_id, _actor, _trigger, _condition, _actions);
    END IF;
    INSERT INTO board_rules (board_id, name, trigger, condition, actions, author_id, paused, after_rev)
    VALUES (_board_id, _name, _trigger, _condition, _actions, _actor, _paused, committed_revision(_board_id))
    RETURNING id INTO _rule_id;
    RETURN _rule_id;
END $$;

CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON board_rules
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(100, 'true', 'rules');

CREATE OR REPLACE FUNCTION authorize_rule(_actor bigint, _rule_id bigint, _needs board_role) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, (SELECT board_id FROM board_rules WHERE id = _rule_id), _needs, 'rule', _even_if_archived => _needs = 'viewer');
END $$;

-- Null leaves a part alone. The actor becomes the author on changing what the rule does, or on resuming it when its author cannot edit.
CREATE OR REPLACE FUNCTION edit_rule(
    _actor bigint, _rule_id bigint, _name text, _trigger jsonb, _condition jsonb, _actions jsonb, _paused boolean
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _old       board_rules := (SELECT r FROM board_rules r WHERE id = _rule_id);
    _resumed   boolean := _old.paused AND _paused IS FALSE;
    _rewritten boolean;
BEGIN
    PERFORM authorize_rule(_actor, _rule_id, 'editor');
    _trigger := coalesce(_trigger, _old.trigger);
    _condition := coalesce(with_people_by_id(_old.board_id, _actor, _condition), _old.condition);
    _actions := coalesce(_actions, _old.actions);
    _rewritten := (_trigger, _condition, _actions) <> (_old.trigger, _old.condition, _old.actions);
    IF _rewritten OR _resumed THEN
        PERFORM check_rule_form(_trigger, _actions), check_rule_fits(_old.board_id, _actor, _trigger, _condition, _actions);
    END IF;
    UPDATE board_rules SET
        name = coalesce(_name, name), trigger = _trigger, condition = _condition, actions = _actions, paused = coalesce(_paused, paused),
        pause_reason = CASE WHEN _resumed THEN '' ELSE pause_reason END,
        author_id = CASE WHEN _rewritten OR _resumed AND NOT is_active_editor(author_id, board_id) THEN _actor ELSE author_id END,
        after_rev = CASE WHEN _resumed OR _trigger <> trigger THEN committed_revision(board_id) ELSE after_rev END
    WHERE id = _rule_id;
END $$;

CREATE OR REPLACE FUNCTION delete_rule(_actor bigint, _rule_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_rule(_actor, _rule_id, 'editor');
    DELETE FROM board_rules WHERE id = _rule_id;
END $$;

-- A board has a cursor only while one of its rules waits for events, so other boards cost nothing. A timed rule has its first turn at once.
CREATE OR REPLACE FUNCTION start_or_stop_rule() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := coalesce(NEW.board_id, OLD.board_id);
BEGIN
    IF NOT NEW.paused AND NOT NEW.timed THEN
        INSERT INTO record_cursors (reader, board_id, rev)
        SELECT 'automation', _board_id, NEW.after_rev + 1
        WHERE NOT EXISTS (SELECT FROM record_cursors WHERE board_id = _board_id AND reader = 'automation');
    ELSIF NOT EXISTS (SELECT FROM board_rules WHERE board_id = _board_id AND NOT paused AND NOT timed) THEN
        DELETE FROM record_cursors WHERE board_id = _board_id AND reader = 'automation';
    END IF;
    IF NOT NEW.paused AND NEW.timed THEN
        PERFORM enqueue_job('run_timed_rules', jsonb_build_object('rule_id', NEW.id));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER start_or_stop AFTER INSERT OR UPDATE OR DELETE ON board_rules FOR EACH ROW EXECUTE FUNCTION start_or_stop_rule();

CREATE OR REPLACE FUNCTION pause_rules_of_former_editor() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _rule_ids bigint[];
BEGIN
    IF TG_TABLE_NAME = 'users' THEN
        _rule_ids := ARRAY(SELECT id FROM board_rules WHERE author_id = OLD.id);
    ELSE
        _rule_ids := ARRAY(SELECT id FROM board_rules WHERE board_id = OLD.board_id AND author_id = OLD.user_id);
    END IF;
    IF _rule_ids <> '{}' THEN
        UPDATE board_rules SET paused = true, pause_reason = lost_rights_reason(author_id)
        WHERE id = ANY (_rule_ids) AND NOT paused AND NOT is_active_editor(author_id, board_id);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER pause_rules AFTER UPDATE OR DELETE ON members
    FOR EACH ROW WHEN (OLD.role >= 'editor') EXECUTE FUNCTION pause_rules_of_former_editor();
CREATE OR REPLACE TRIGGER pause_rules AFTER UPDATE OF deactivated_at ON users
    FOR EACH ROW WHEN (NEW.deactivated_at IS NOT NULL) EXECUTE FUNCTION pause_rules_of_former_editor();
