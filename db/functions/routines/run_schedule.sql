-- Why the schedule cannot make cards, if it cannot.
CREATE OR REPLACE FUNCTION schedule_obstacle(s schedules) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _column columns := (SELECT c FROM columns c WHERE id = s.column_id);
BEGIN
    RETURN CASE
        WHEN s.template_id IS NULL THEN 'Its template has been deleted.'
        WHEN _column.deleted_at IS NOT NULL THEN format('Its column “%s” has been deleted.', _column.name)
        WHEN _column.archived_at IS NOT NULL THEN format('Its column “%s” is archived.', _column.name)
        WHEN NOT is_active_editor(s.author_id, s.board_id) THEN lost_rights_reason(s.author_id) || ' Save it to use yours.'
    END;
END $$;

-- The date for which the schedule should make a card at this moment, if any.
CREATE OR REPLACE FUNCTION date_due(s schedules, _at timestamptz) RETURNS date LANGUAGE plpgsql STABLE AS $$
DECLARE
    _today date := (SELECT (_at AT TIME ZONE time_zone)::date FROM boards WHERE id = s.board_id AND archived_at IS NULL);
    _next  date;
BEGIN
    IF NOT s.paused AND s.not_before <= _today AND schedule_obstacle(s) IS NULL THEN
        _next := (upcoming_dates(s, _today))[1];
    END IF;
    RETURN CASE WHEN _next <= _today THEN _next END;
END $$;

-- Makes the card that is due, with the author's rights. One that is refused, as by a WIP limit, stays due.
CREATE OR REPLACE FUNCTION run_schedule(_schedule_id bigint, _at timestamptz DEFAULT now()) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    s        schedules;
    _date    date;
    _card_id bigint;
BEGIN
    SELECT * INTO s FROM schedules WHERE id = _schedule_id FOR NO KEY UPDATE;
    _date := date_due(s, _at);
    IF _date IS NULL THEN
        RETURN;
    END IF;

    INSERT INTO occurrences (schedule_id, date) VALUES (s.id, _date) ON CONFLICT DO NOTHING;
    IF FOUND THEN
        PERFORM begin_automation(format('Schedule “%s”', name)) FROM card_templates WHERE id = s.template_id;
        _card_id := create_card_from_template(s.author_id, s.column_id, s.template_id, _date => _date);
        PERFORM end_automation();
        UPDATE occurrences SET card_id = _card_id WHERE schedule_id = s.id AND date = _date;
    END IF;
    -- Going straight to the next date keeps the schedule out of the job's sight until then.
    s.not_before := _date + 1;
    UPDATE schedules SET not_before = coalesce((upcoming_dates(s, _date))[1], s.not_before), refusal = NULL WHERE id = s.id;
EXCEPTION WHEN OTHERS THEN
    IF NOT is_refusal(SQLSTATE) THEN
        RAISE;
    END IF;
    UPDATE schedules SET refusal = SQLERRM WHERE id = _schedule_id AND refusal IS DISTINCT FROM SQLERRM;
END $$;
