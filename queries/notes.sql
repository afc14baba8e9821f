-- name: NoteCreate :one
SELECT create_note(@actor, @board_id, @title, @body)::bigint;

-- name: NoteGet :one
SELECT sqlc.embed(s), n.body
FROM note_summaries s JOIN notes n ON n.id = s.id JOIN board_access m ON m.board_id = n.board_id
WHERE s.id = @note_id AND m.user_id = @user_id;

-- The two lists trust the caller to have checked access in the same snapshot.

-- name: NoteListByBoard :many
SELECT * FROM note_summaries WHERE board_id = @board_id ORDER BY fold_text(title) COLLATE "C", id;

-- name: NoteListByCard :many
SELECT s.* FROM card_notes l JOIN note_summaries s ON s.id = l.note_id
WHERE l.card_id = @card_id AND s.archived_at IS NULL
ORDER BY fold_text(s.title) COLLATE "C", s.id;

-- name: NoteSave :one
SELECT save_note(@actor, @note_id, @version, sqlc.narg(title), sqlc.narg(body))::boolean;

-- name: NoteSetLinked :exec
SELECT set_note_linked(@actor, @note_id, @card_id, @linked);

-- name: NoteSetArchived :exec
SELECT set_note_archived(@actor, @note_id, @archived);

-- name: NoteDelete :exec
SELECT delete_note(@actor, @note_id);
