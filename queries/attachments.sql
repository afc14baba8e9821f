-- Refuses what add_attachment would, before the bytes are sent, and returns how many the board has room for.
-- A repeat is let through, to be told the first reply: that upload may be what filled the board.
-- name: AttachmentCheckUpload :one
SELECT (CASE
    WHEN EXISTS (SELECT FROM idempotency_keys k WHERE k.user_id = @actor AND k.key = @idempotency_key) THEN @max_upload::bigint
    ELSE require_storage(authorize_attaching(@actor, sqlc.narg(card_id), sqlc.narg(note_id), @for_comment), @size)
END)::bigint;

-- name: AttachmentAdd :one
SELECT add_attachment(
    @actor, sqlc.narg(card_id), sqlc.narg(note_id), @for_comment, @file_id, @name, @media_type, sqlc.narg(width), sqlc.narg(height))::bigint;

-- name: AttachmentGet :one
SELECT * FROM readable_attachments WHERE id = @id AND reader_id = @user_id;

-- name: AttachmentListOfCard :many
SELECT * FROM readable_attachments WHERE card_id = @card_id::bigint AND reader_id = @user_id ORDER BY id;

-- name: AttachmentListOfNote :many
SELECT * FROM readable_attachments WHERE note_id = @note_id::bigint AND reader_id = @user_id ORDER BY id;

-- name: AttachmentNoteIsVisible :one
SELECT EXISTS (SELECT FROM notes n JOIN board_access m ON m.board_id = n.board_id WHERE n.id = @note_id AND m.user_id = @user_id);

-- name: AttachmentRename :exec
SELECT rename_attachment(@actor, @id, @name);

-- name: AttachmentSetRemoved :exec
SELECT set_attachment_removed(@actor, @id, @removed);

-- name: CoverSet :exec
SELECT set_cover(@actor, @card_id, sqlc.narg(attachment_id));

-- name: ThumbnailGet :one
SELECT * FROM thumbnails WHERE attachment_id = @attachment_id;

-- Another instance may have made one meanwhile, or the attachment may have gone.
-- name: ThumbnailAdd :exec
INSERT INTO thumbnails (attachment_id, file_id, media_type)
SELECT a.id, @file_id, @media_type FROM attachments a WHERE a.id = @attachment_id FOR KEY SHARE
ON CONFLICT DO NOTHING;

-- name: StorageGet :one
SELECT coalesce((SELECT s.used FROM board_storage s WHERE s.board_id = m.board_id), 0)::bigint AS used, l.board_quota
FROM board_access m, file_limits l WHERE m.board_id = @board_id AND m.user_id = @user_id;

-- name: StorageSetQuota :exec
UPDATE file_limits SET board_quota = @quota WHERE board_quota <> @quota;

-- name: AttachmentAuthorizeFetch :exec
SELECT authorize(@actor, @board_id, 'owner');

-- name: AttachmentCardsLinkingToTrello :many
SELECT id, number, description FROM cards
WHERE board_id = @board_id AND number > @after AND description LIKE '%](https://%trello%' AND NOT card_is_deleted(id)
ORDER BY number LIMIT 20;

-- name: AttachmentReplaceLink :exec
SELECT attach_linked_file(@actor, @card_id, @link, @file_id, @name, @media_type, sqlc.narg(width), sqlc.narg(height));
