-- name: CardCreate :one
SELECT create_card(@actor, @column_id, @title, @description, sqlc.narg(before_id), sqlc.narg(after_id))::bigint;

-- name: CardGet :one
SELECT sqlc.embed(s), c.description
FROM card_summaries s JOIN cards c ON c.id = s.id JOIN members m ON m.board_id = c.board_id
WHERE s.id = @card_id AND m.user_id = @user_id;

-- name: CardIsVisible :one
SELECT EXISTS (SELECT FROM cards c JOIN members m ON m.board_id = c.board_id WHERE c.id = @card_id AND m.user_id = @user_id);

-- name: CardEdit :one
SELECT edit_card(@actor, @card_id, @patch, @versions::bigint[])::boolean;

-- name: CardMove :exec
SELECT move_card(@actor, @card_id, @column_id, sqlc.narg(before_id), sqlc.narg(after_id));

-- name: CardArchive :exec
SELECT archive_card(@actor, id) FROM unnest(@card_ids::bigint[]) AS id;

-- name: CardRestore :exec
SELECT restore_card(@actor, id) FROM unnest(@card_ids::bigint[]) AS id;

-- name: CardDelete :exec
SELECT delete_card(@actor, @card_id);

-- name: CardTag :exec
SELECT tag_cards(@actor, @card_ids::bigint[], @add_labels::bigint[], @remove_labels::bigint[],
                 @add_assignees::bigint[], @remove_assignees::bigint[]);

-- name: CardAuthorizeBatch :exec
SELECT authorize_batch(@actor, @board_id, @card_ids::bigint[]);
