-- Rules follow the record after the commit, so a write does nothing for them. skip_to_rule_event passes over what
-- sets none off, without locking the board. run_rules is a write, and moves the cursor in the same transaction as it acts.

-- Returns whether the cursor now stands before something that sets off a rule.
CREATE OR REPLACE FUNCTION skip_to_rule_event(_cursor_id bigint) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := (SELECT board_id FROM record_cursors WHERE id = _cursor_id);
    _places   record_place[] := advance_cursor(_cursor_id, committed_revision(_board_id), 20000);
    _match    record;
    _passing  bigint[];
    _first    record_place;
BEGIN
    FOR _match IN
        SELECT rule_id, array_agg(place) AS places, array_agg(DISTINCT (place).card_id) AS card_ids
        FROM rule_events(_board_id, _places) GROUP BY rule_id
    LOOP
        _passing := cards_passing_rule(_match.rule_id, _match.card_ids);
        CONTINUE WHEN _passing = '{}';
        _first := least(_first, (SELECT p FROM unnest(_match.places) p WHERE card_id = ANY (_passing) ORDER BY p LIMIT 1));
    END LOOP;

    IF _first.rev IS NOT NULL THEN
        PERFORM rewind_cursor(_cursor_id, _first);
    ELSIF _places IS NOT NULL THEN
        -- Resting in proportion lets a busy board's events be judged many at a time.
        UPDATE record_cursors SET resume_at = clock_timestamp() + least(20 * (clock_timestamp() - statement_timestamp()), '750 ms')
        WHERE id = _cursor_id;
    END IF;
    RETURN _first.rev IS NOT NULL;
END $$;

-- Runs the rules of the next few events, oldest rule first. It stops soon, since the board's other writes are waiting.
-- Returns whether it is worth calling again at once.
CREATE OR REPLACE FUNCTION run_rules(_cursor_id bigint) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := (SELECT board_id FROM record_cursors WHERE id = _cursor_id);
    _places   record_place[] := advance_cursor(_cursor_id, committed_revision(_board_id), 100);
    _stop_at  timestamptz;
    _event    record;
    _cause    rule_runs;
    _rule     board_rules;
    _ran      boolean := false;
BEGIN
    FOR _event IN
        SELECT place, min(actor_id) AS actor_id, array_agg(rule_id) AS rule_ids FROM rule_events(_board_id, _places) GROUP BY place ORDER BY place
    LOOP
        IF clock_timestamp() > _stop_at THEN
            PERFORM rewind_cursor(_cursor_id, _event.place);
            RETURN _ran;
        END IF;
        _stop_at := coalesce(_stop_at, clock_timestamp() + interval '20 ms');

        -- What a rule did to this card continues its chain. Anything else starts one.
        SELECT * INTO _cause FROM rule_runs
        WHERE card_id = (_event.place).card_id AND rev = (_event.place).rev AND command = (_event.place).command
          AND (SELECT board_id FROM board_rules WHERE id = rule_id) = _board_id;
        IF NOT FOUND THEN
            SELECT nextval('rule_chains'), 0, _event.actor_id INTO _cause.chain, _cause.depth, _cause.set_off_by;
        END IF;
        FOR _rule IN SELECT * FROM board_rules WHERE id = ANY (_event.rule_ids) ORDER BY id LOOP
            CONTINUE WHEN cards_passing_rule(_rule.id, ARRAY[(_event.place).card_id]) = '{}';
            PERFORM run_rule(_rule, (_event.place).card_id, _cause.chain, _cause.depth + 1, _cause.set_off_by);
            _ran := true;
        END LOOP;
    END LOOP;
    RETURN false;
END $$;

-- The places in a run of the record that are some rule's trigger, whatever its condition says.
CREATE OR REPLACE FUNCTION rule_events(_board_id bigint, _places record_place[])
RETURNS TABLE (place record_place, rule_id bigint, actor_id bigint) LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
DECLARE
    _first record_place := _places[1];
    _last  record_place := _places[cardinality(_places)];
BEGIN
    RETURN QUERY
    WITH rules AS MATERIALIZED (
        SELECT id, after_rev, trigger ->> 'type' AS type, trigger ->> 'priority' AS priority, folded_value((trigger -> 'value')::text) AS value,
               coalesce(trigger ->> 'column_id', trigger ->> 'label_id', trigger ->> 'field_id')::bigint AS subject_id
        FROM board_rules WHERE board_id = _board_id AND NOT paused AND NOT timed
    ), events AS MATERIALIZED (
        SELECT rev, command, card_id, actor_id, new_id, old_value, coalesce(new_value, 'false') AS new_value, CASE
            WHEN field = 'column' THEN CASE WHEN NOT history_missing THEN type END -- a closed issue that a sync brings is the past
            WHEN field IN ('children_done', 'tasks_done') THEN 'card.' || field
            WHEN field LIKE 'field:%' AND old_value = 'true' THEN 'card.field_set' -- a checkbox that is cleared is as one set to false
            WHEN new_value IS NULL THEN NULL
            WHEN field = 'label_ids' THEN 'card.labeled'
            WHEN field = 'priority' THEN 'card.priority_set'
            WHEN field LIKE 'field:%' THEN 'card.field_set'
        END AS type
        FROM card_events
        WHERE board_id = _board_id AND (rev, command, card_id) >= (_first.rev, _first.command, _first.card_id)
          AND (rev, command, card_id) <= (_last.rev, _last.command, _last.card_id)
          AND rev NOT IN (SELECT rev FROM reimports WHERE board_id = _board_id AND rev BETWEEN _first.rev AND _last.rev)
    )
    SELECT DISTINCT ON (e.rev, e.command, e.card_id, r.id) (e.rev, e.command, e.card_id)::record_place, r.id, e.actor_id
    FROM events e JOIN rules r ON r.type = e.type AND e.rev > r.after_rev AND (r.subject_id IS NULL OR r.subject_id = e.new_id)
    WHERE (r.priority IS NULL OR r.priority = e.new_value)
      AND CASE WHEN r.value IS NOT NULL AND e.type = 'card.field_set'
               THEN folded_value(e.new_value) @> r.value AND (folded_value(e.old_value) @> r.value) IS NOT TRUE ELSE true END;
END $$;

-- A field's value, from its JSON, for comparing in any letter case.
CREATE OR REPLACE FUNCTION folded_value(_json text) RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$
    SELECT lower(_json COLLATE "und-x-icu")::jsonb
$$;

-- Those of the cards that are still on the rule's board and pass its condition now.
-- A condition that names something gone lets all through, for run_rule to refuse in the log.
CREATE OR REPLACE FUNCTION cards_passing_rule(_rule_id bigint, _card_ids bigint[]) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _rule   board_rules := (SELECT r FROM board_rules r WHERE id = _rule_id);
    _filter text := 'true';
BEGIN
    BEGIN
        _filter := card_filter(_rule.board_id, _rule.author_id, _rule.condition);
    EXCEPTION WHEN SQLSTATE 'LW003' OR data_exception THEN
        NULL;
    END;
    EXECUTE format('
        SELECT ARRAY(
            SELECT c.id FROM cards c CROSS JOIN LATERAL (SELECT * FROM memberships WHERE card_id = c.id ORDER BY left_at DESC, id DESC LIMIT 1) m
            WHERE c.id = ANY ($1) AND c.board_id + 0 = $2 AND %s)', _filter) -- + 0 keeps to the card's index
    INTO _card_ids USING _card_ids, _rule.board_id;
    RETURN _card_ids;
END $$;
