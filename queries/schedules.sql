-- name: ScheduleCreate :one
SELECT create_schedule(@actor, @board_id, @patch)::bigint;

-- name: ScheduleGet :one
SELECT * FROM schedule_summaries WHERE id = @id;

-- name: ScheduleList :many
SELECT * FROM schedule_summaries WHERE board_id = @board_id ORDER BY id;

-- name: ScheduleEdit :exec
SELECT edit_schedule(@actor, @schedule_id, @patch);

-- name: ScheduleDelete :exec
SELECT delete_schedule(@actor, @schedule_id);

-- name: SchedulePreview :one
SELECT upcoming_dates(
    patched_schedule(b.id, (SELECT s FROM schedules s WHERE s.id = @schedule_id AND s.board_id = b.id), @patch), today_in(b.time_zone))::date[]
FROM boards b JOIN board_access m ON m.board_id = b.id WHERE b.id = @board_id AND m.user_id = @user_id;

-- No time zone is more than a day ahead of UTC.
-- name: ScheduleListDue :many
SELECT s.id, s.board_id FROM schedules s
WHERE NOT s.paused AND s.not_before <= today_in('UTC') + 1 AND date_due(s, now()) IS NOT NULL
ORDER BY s.refusal IS NOT NULL, s.id;

-- name: ScheduleRun :exec
SELECT run_schedule(@schedule_id);

-- Its template or column may be gone, as they were on the board that it comes from.
-- name: ImportSchedule :exec
SELECT insert_schedule(@actor, @board_id, @timing::jsonb || jsonb_build_object(
    'template_id', sqlc.narg(template_id)::bigint, 'column_id', @column_id::bigint, 'paused', true));
