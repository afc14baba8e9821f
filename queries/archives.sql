-- Attachments in exports and imports. These check no role.

-- Only an owner's export has those of taken cards, where a draft is the file of a comment.
-- name: ExportAttachments :many
WITH listed AS (
    SELECT a.id, c.number, 0::bigint AS note_id FROM cards c JOIN attachments a ON a.card_id = c.id
    WHERE c.board_id = @board_id AND c.attachment_count > 0 AND a.shown AND NOT card_is_deleted(c.id)
    UNION ALL
    SELECT a.id, 0, n.id FROM notes n JOIN attachments a ON a.note_id = n.id WHERE n.board_id = @board_id AND a.shown
    UNION ALL
    SELECT a.id, t.number, 0 FROM taken_cards t JOIN attachments a ON a.taken_card_id = t.card_id AND a.board_id = t.board_id
    WHERE t.board_id = @board_id AND is_active_owner(@exporter, @board_id)
)
SELECT a.id, l.number::bigint AS card_number, l.note_id::bigint AS note_id, a.file_id, a.name, a.size, a.is_cover, a.created_at,
       a.media_type, coalesce(a.width, 0)::integer AS width, coalesce(a.height, 0)::integer AS height,
       (a.comment_id IS NOT NULL OR a.drafted_at IS NOT NULL)::boolean AS in_comment,
       a.created_by, coalesce(u.name, a.created_by_name, '')::text AS created_by_name
FROM listed l JOIN attachments a ON a.id = l.id LEFT JOIN users u ON u.id = a.created_by
ORDER BY a.id;

-- name: ExportAnyFileInBucket :one
SELECT f.id FROM cards c JOIN attachments a ON a.card_id = c.id JOIN files f ON f.id = a.file_id
WHERE c.board_id = @board_id AND c.attachment_count > 0 AND a.shown AND f.object_key IS NOT NULL LIMIT 1;

-- name: ImportBoardQuota :one
SELECT board_quota FROM file_limits WHERE only_row;

-- name: ImportDrawAttachmentIDs :many
SELECT nextval((SELECT pg_get_serial_sequence('attachments', 'id')::regclass))::bigint FROM generate_series(1, @attachments::integer);

-- name: ImportAttachments :copyfrom
INSERT INTO attachments (
    id, board_id, card_id, note_id, taken_card_id, file_id, name, media_type, size, width, height, is_cover,
    created_by, created_by_name, created_at, drafted_at
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16);

-- name: ImportCommentFiles :exec
SELECT import_comment_files(@ids::bigint[]);
