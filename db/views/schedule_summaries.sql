-- A schedule as the API shows it.
CREATE OR REPLACE VIEW schedule_summaries AS
SELECT s.id, s.board_id, s.template_id, s.column_id, s.author_id, s.frequency::text AS frequency, s.every, s.weekdays, s.starts_on, s.paused,
       (CASE WHEN s.paused THEN '{}' ELSE upcoming_dates(s, today_in(b.time_zone)) END)::date[] AS next_dates,
       coalesce(schedule_obstacle(s), s.refusal, '')::text AS problem
FROM schedules s JOIN boards b ON b.id = s.board_id;
