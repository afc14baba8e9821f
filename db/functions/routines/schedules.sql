-- The schedule as _patch would leave it. With no _old, that is a new one.
-- New dates, and the end of a pause, count from today: nothing is made up for.
CREATE OR REPLACE FUNCTION patched_schedule(_board_id bigint, _old schedules, _patch jsonb) RETURNS schedules LANGUAGE plpgsql STABLE AS $$
DECLARE
    _today date := (SELECT today_in(time_zone) FROM boards WHERE id = _board_id);
    _new   schedules := jsonb_populate_record(_old, _patch);
BEGIN
    _new.board_id := _board_id;
    _new.every := coalesce(_new.every, 1);
    _new.paused := coalesce(_new.paused, false);
    _new.starts_on := coalesce(_new.starts_on, _today);
    IF _new.starts_on NOT BETWEEN '1900-01-01' AND '2999-12-31' THEN
        RAISE 'A schedule must start between the years 1900 and 2999.' USING ERRCODE = 'LW003';
    END IF;
    _new.weekdays := CASE
        WHEN _new.frequency <> 'weekly' THEN '{}'
        WHEN _new.weekdays <> '{}' THEN ARRAY(SELECT DISTINCT unnest(_new.weekdays) ORDER BY 1)
        ELSE ARRAY[extract(isodow FROM _new.starts_on)::integer]
    END;
    IF (_new.frequency, _new.every, _new.weekdays, _new.starts_on, _new.paused)
        IS DISTINCT FROM (_old.frequency, _old.every, _old.weekdays, _old.starts_on, _old.paused) THEN
        _new.not_before := greatest(_today, (SELECT max(date) + 1 FROM occurrences WHERE schedule_id = _old.id));
    END IF;
    RETURN _new;
END $$;

CREATE OR REPLACE FUNCTION create_schedule(_actor bigint, _board_id bigint, _patch jsonb) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    PERFORM check_schedule_patch(authorize(_actor, _board_id, 'editor'), _patch);
    PERFORM enqueue_job('run_schedules', '{}');
    RETURN insert_schedule(_actor, _board_id, _patch);
END $$;

CREATE OR REPLACE FUNCTION insert_schedule(_actor bigint, _board_id bigint, _patch jsonb) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _new schedules := patched_schedule(_board_id, NULL, _patch);
BEGIN
    INSERT INTO schedules (board_id, template_id, column_id, author_id, frequency, every, weekdays, starts_on, paused, not_before)
    VALUES (_board_id, _new.template_id, _new.column_id, _actor, _new.frequency, _new.every, _new.weekdays, _new.starts_on, _new.paused, _new.not_before)
    RETURNING id INTO _new.id;
    RETURN _new.id;
END $$;

-- Returns the schedule.
CREATE OR REPLACE FUNCTION authorize_schedule(_actor bigint, _schedule_id bigint) RETURNS schedules LANGUAGE plpgsql AS $$
DECLARE
    _schedule schedules;
BEGIN
    SELECT * INTO _schedule FROM schedules WHERE id = _schedule_id;
    PERFORM authorize(_actor, _schedule.board_id, 'editor', 'schedule');
    RETURN _schedule;
END $$;

-- Applies the keys present in _patch. Whoever does more than pause a schedule becomes its author.
CREATE OR REPLACE FUNCTION edit_schedule(_actor bigint, _schedule_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _old schedules := authorize_schedule(_actor, _schedule_id);
    _new schedules := patched_schedule(_old.board_id, _old, _patch);
BEGIN
    PERFORM check_schedule_patch(_old.board_id, _patch);
    UPDATE schedules
    SET (template_id, column_id, frequency, every, weekdays, starts_on, paused, not_before) = (
            _new.template_id, _new.column_id, _new.frequency, _new.every, _new.weekdays, _new.starts_on, _new.paused, _new.not_before),
        author_id = CASE WHEN _patch = '{"paused": true}' THEN author_id ELSE _actor END,
        refusal = NULL
    WHERE id = _schedule_id;
    PERFORM enqueue_job('run_schedules', '{}');
END $$;

CREATE OR REPLACE FUNCTION check_schedule_patch(_board_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF _patch ? 'template_id' AND NOT EXISTS (SELECT FROM card_templates WHERE board_id = _board_id AND id = (_patch ->> 'template_id')::bigint) THEN
        RAISE 'The board has no such template.' USING ERRCODE = 'LW003';
    ELSIF _patch ? 'column_id'
          AND NOT EXISTS (SELECT FROM columns WHERE board_id = _board_id AND id = (_patch ->> 'column_id')::bigint AND archived_at IS NULL) THEN
        RAISE 'The board has no such column.' USING ERRCODE = 'LW003';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION delete_schedule(_actor bigint, _schedule_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_schedule(_actor, _schedule_id);
    DELETE FROM schedules WHERE id = _schedule_id;
END $$;
