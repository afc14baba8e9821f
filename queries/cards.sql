-- name: CardCreate :one
SELECT create_cards(@actor, @cards, sqlc.narg(board_id))::bigint[];

-- name: CardCreateTogether :one
SELECT create_cards(NULL, @cards, NULL, @actors::bigint[])::bigint[];

-- Each card is for the user in the same place of user_ids. Joins would copy the wide row twice more.
-- name: CardGetEach :many
SELECT sqlc.embed(s), (SELECT c.description FROM cards c WHERE c.id = s.id)::text AS description,
       coalesce((SELECT u.name FROM users u WHERE u.id = s.created_by), '')::text AS created_by_name
FROM card_summaries s
WHERE s.id = ANY (@card_ids::bigint[]) AND (
    SELECT true FROM board_access m
    WHERE m.board_id = s.board_id AND m.user_id = (@user_ids::bigint[])[array_position(@card_ids::bigint[], s.id)]);

-- name: CardIsVisible :one
SELECT can_see_card(@user_id, @card_id)::boolean;

-- name: CardEdit :one
SELECT edit_card(@actor, @card_id, @patch, @versions::bigint[])::boolean;

-- name: CardEditMany :exec
SELECT edit_cards(@actor, @card_ids::bigint[], @patch);

-- name: CardEditTogether :exec
SELECT edit_together(@actors::bigint[], @card_ids::bigint[], @patches::jsonb[]);

-- Gives the cards whose texts had changed since the version in their edit.
-- name: CardEditEach :many
SELECT (edit -> 'id')::bigint FROM jsonb_array_elements(@edits::jsonb) AS edit
WHERE NOT edit_card(@actor, (edit -> 'id')::bigint, edit - 'id', CASE WHEN edit ?| '{title,description}' THEN ARRAY[(edit -> 'version')::bigint] END);

-- Gives 0 if no card is waiting.
-- name: CardAssignNext :one
SELECT coalesce(assign_next_card(@actor, @board_id, sqlc.narg(from_column_id), @label_ids::bigint[], sqlc.narg(to_column_id)), 0)::bigint;

-- name: CardMove :exec
SELECT move_card(@actor, @card_id, @column_id, sqlc.narg(before_id), sqlc.narg(after_id));

-- name: CardMoveTogether :one
SELECT move_together(@actors::bigint[], @card_ids::bigint[], @column_ids::bigint[], @sides::text[], @anchor_ids::bigint[])::jsonb;

-- name: CardApplyMoves :one
SELECT apply_moves(@actor, @moves::jsonb, @undoable)::jsonb;

-- name: CardArchive :exec
SELECT archive_card(@actor, id) FROM unnest(@card_ids::bigint[]) AS id;

-- The last to leave is the first back, so that each finds the neighbours that it left.
-- name: CardRestore :exec
SELECT restore_card(@actor, asked) FROM unnest(@card_ids::bigint[]) AS asked
ORDER BY (SELECT archived_at FROM cards WHERE id = asked) DESC;

-- name: CardDelete :exec
SELECT delete_card(@actor, @card_id);

-- name: CardTag :exec
SELECT tag_cards(@actor, @card_ids::bigint[], @add_labels::bigint[], @remove_labels::bigint[],
                 @add_assignees::bigint[], @remove_assignees::bigint[]);

-- name: CardAuthorizeBatch :exec
SELECT authorize_batch(@actor, @board_id, @card_ids::bigint[]);
