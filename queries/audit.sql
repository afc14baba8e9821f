-- A search also finds people by the names and addresses that they have now.
-- name: AuditList :many
WITH people AS MATERIALIZED (
    SELECT id FROM users WHERE @query::text <> '' AND fold_text(name || ' @' || handle || ' ' || email) LIKE like_pattern(fold_text(@query))
)
SELECT l.* FROM audit_log l
WHERE l.id < @before_id
  AND (coalesce(cardinality(@subjects::text[]), 0) = 0 OR l.subject = ANY (@subjects))
  AND (@actor_id::bigint = 0 OR l.actor_id = @actor_id)
  AND (@user_id::bigint = 0 OR l.user_id = @user_id)
  AND (@board_id::bigint = 0 OR l.board_id = @board_id OR l.details -> 'board_ids' @> to_jsonb(@board_id))
  AND (@team_id::bigint = 0 OR l.team_id = @team_id)
  AND (sqlc.narg(since)::timestamptz IS NULL OR l.at >= sqlc.narg(since))
  AND (sqlc.narg(until)::timestamptz IS NULL OR l.at < sqlc.narg(until))
  AND (@query::text = '' OR l.search_text LIKE (SELECT like_pattern(fold_text(@query)))
       OR l.user_id IN (SELECT id FROM people) OR l.actor_id IN (SELECT id FROM people))
ORDER BY l.id DESC
LIMIT @row_limit;
