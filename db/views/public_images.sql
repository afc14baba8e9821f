-- The images that a public link shows: each public card's cover, and those of its own files that its description draws.
CREATE OR REPLACE VIEW public_images AS
SELECT a.id, p.board_id, a.file_id, a.media_type
FROM attachments a JOIN public_cards p ON p.id = a.card_id JOIN cards c ON c.id = a.card_id
WHERE a.shown AND a.width IS NOT NULL
  AND (a.is_cover OR a.comment_id IS NULL AND c.description ~ ('!\[(?:\\.|[^\]\\])*\]\(attachment:' || a.id || '\M'));
