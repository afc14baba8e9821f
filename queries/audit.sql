-- name: AuditList :many
SELECT * FROM audit_log
WHERE id = ANY ((SELECT audit_page_ids(
    @subjects::text[], @actor_id, @user_id, @board_id, @team_id, sqlc.narg(since), sqlc.narg(until), @query, @before_id, @row_limit))::bigint[])
ORDER BY id DESC;
