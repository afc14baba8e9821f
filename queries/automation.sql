-- name: RuleCreate :one
SELECT create_rule(@actor, @board_id, @name, @trigger, @condition, @actions, @paused)::bigint;

-- name: RuleEdit :exec
SELECT edit_rule(@actor, @rule_id, sqlc.narg(name), sqlc.narg(trigger), sqlc.narg(condition), sqlc.narg(actions), sqlc.narg(paused));

-- name: RuleDelete :exec
SELECT delete_rule(@actor, @rule_id);

-- name: RulePreview :one
SELECT preview_rule(@actor, @board_id, sqlc.narg(rule_id), @trigger, @condition)::bigint;

-- name: RuleAuthorizeReader :exec
SELECT authorize_rule(@actor, @rule_id, 'viewer');

-- The queries that take no user trust the caller to have checked access in the same snapshot.
-- name: RuleList :many
SELECT * FROM rule_summaries WHERE board_id = @board_id ORDER BY id;

-- name: RuleGet :one
SELECT * FROM rule_summaries WHERE id = @id;

-- A card that has left the board is not named.
-- name: RuleListRuns :many
SELECT run.id, run.outcome, run.reason, run.at, run.card_id,
       coalesce(card_key(c.board_id, c.number), '')::text AS card_key, coalesce(c.title, '')::text AS card_title
FROM rule_runs run
LEFT JOIN LATERAL (SELECT id, board_id, number, title FROM cards WHERE id = run.card_id OFFSET 0) c
    ON c.board_id = (SELECT r.board_id FROM board_rules r WHERE r.id = @rule_id) AND NOT card_is_deleted(c.id)
WHERE run.id = ANY (ARRAY(SELECT page.id FROM rule_runs page WHERE page.rule_id = @rule_id AND page.id < @before_id ORDER BY page.id DESC LIMIT @page_size))
ORDER BY run.id DESC;

-- name: RuleDeleteOldRuns :execrows
DELETE FROM rule_runs WHERE id = ANY (ARRAY(SELECT id FROM rule_runs WHERE at < now() - interval '30 days' LIMIT 5000));

-- name: RuleListCursorsBehind :many
SELECT id, board_id FROM record_cursors WHERE id = ANY (ARRAY(SELECT cursors_behind('automation')));

-- name: RuleSkipToEvent :one
SELECT skip_to_rule_event(@cursor_id)::boolean;

-- name: RuleRunOnEvents :one
SELECT run_rules(@cursor_id)::boolean;

-- name: RuleListTimed :many
SELECT id, board_id FROM board_rules WHERE timed AND NOT paused AND @only_id::bigint IN (0, id) ORDER BY id;

-- name: RuleListWaitingCards :many
SELECT card_id::bigint FROM occasions_of_rule(@rule_id, NULL, @most);

-- name: RuleRunTimed :exec
SELECT run_timed_rule(@rule_id, @card_ids::bigint[]);
