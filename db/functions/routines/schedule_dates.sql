-- A schedule's dates are counted on the calendar alone, so no change of the clocks can skip or double one.

-- The dates in the period that holds _day, the period before, and the three after. Each is counted from
-- the start, and not from the one before it, so the 31st is the 31st again after a short month.
CREATE OR REPLACE FUNCTION dates_around(s schedules, _day date) RETURNS SETOF date LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    _monday  date := s.starts_on - extract(isodow FROM s.starts_on)::integer + 1;
    _years   integer := extract(year FROM _day) - extract(year FROM s.starts_on);
    _elapsed integer := CASE s.frequency
        WHEN 'daily' THEN _day - s.starts_on
        WHEN 'weekly' THEN (_day - _monday) / 7
        WHEN 'monthly' THEN _years * 12 + extract(month FROM _day) - extract(month FROM s.starts_on)
        WHEN 'yearly' THEN _years
    END;
    _period  integer := greatest(_elapsed, 0) / s.every;
BEGIN
    RETURN QUERY
    SELECT CASE s.frequency
        WHEN 'daily' THEN s.starts_on + n * s.every
        WHEN 'weekly' THEN _monday + n * s.every * 7 + weekday - 1
        WHEN 'monthly' THEN (s.starts_on + make_interval(months => n * s.every))::date
        WHEN 'yearly' THEN (s.starts_on + make_interval(years => n * s.every))::date
    END
    FROM generate_series(_period - 1, _period + 3) AS n LEFT JOIN unnest(s.weekdays) AS weekday ON true;
END $$;

-- The date of the card after the last one, or null while that is unfinished. A card that is dropped or archived
-- counts as finished then, and a deleted one on its own date.
CREATE OR REPLACE FUNCTION date_after_done(s schedules) RETURNS date LANGUAGE plpgsql STABLE AS $$
DECLARE
    _last        occurrences;
    _finished_at timestamptz;
BEGIN
    SELECT * INTO _last FROM occurrences WHERE schedule_id = s.id ORDER BY date DESC LIMIT 1;
    IF NOT FOUND THEN
        RETURN s.starts_on;
    ELSIF _last.card_id IS NULL THEN
        RETURN _last.date + s.every;
    END IF;

    SELECT min(entered_at) INTO _finished_at FROM (
        SELECT m.entered_at, bool_and(c.kind IN ('done', 'dropped')) OVER (ORDER BY m.entered_at DESC, m.id DESC) AS finished_since
        FROM memberships m JOIN columns c ON c.id = m.column_id WHERE m.card_id = _last.card_id
    ) visits WHERE finished_since;
    _finished_at := coalesce(_finished_at, (SELECT archived_at FROM cards WHERE id = _last.card_id));
    RETURN (SELECT (_finished_at AT TIME ZONE time_zone)::date FROM boards WHERE id = s.board_id) + s.every;
END $$;

-- The next three dates, as far as they are known. Of those that have come and have no card yet, only the latest counts.
CREATE OR REPLACE FUNCTION upcoming_dates(s schedules, _today date) RETURNS date[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _first date := greatest(s.starts_on, s.not_before);
BEGIN
    IF s.frequency = 'after_done' THEN
        RETURN ARRAY(SELECT greatest(day, _first) FROM date_after_done(s) AS day WHERE day IS NOT NULL);
    END IF;
    RETURN ARRAY(
        WITH days AS (SELECT day FROM dates_around(s, greatest(_first, _today)) AS day WHERE day >= _first)
        SELECT day FROM days WHERE day >= ALL (SELECT day FROM days WHERE day <= _today) ORDER BY day LIMIT 3);
END $$;
