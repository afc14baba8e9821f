-- The attachments that each user may read: those of the cards and notes that they can see, and their own drafts.
CREATE OR REPLACE VIEW readable_attachments AS
SELECT reader.user_id AS reader_id, a.id, a.board_id, a.card_id, a.note_id, a.comment_id, a.file_id, a.name, a.media_type, a.size,
       a.width, a.height, a.is_cover, (a.drafted_at IS NOT NULL)::boolean AS draft,
       a.created_by, coalesce((SELECT u.name FROM users u WHERE u.id = a.created_by), a.created_by_name, '')::text AS created_by_name, a.created_at
FROM attachments a JOIN board_access reader ON reader.board_id = a.board_id
WHERE a.removed_at IS NULL AND a.taken_card_id IS NULL AND (a.drafted_at IS NULL OR a.created_by = reader.user_id)
  AND NOT card_is_deleted(a.card_id);
