-- The files of comments are imported as drafts, since COPY does not tell the comments' ids.
-- Each goes to the first comment of its author's that links to it, or else stays with the card.
CREATE OR REPLACE FUNCTION import_comment_files(_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE attachments a SET drafted_at = NULL, comment_id = (
        SELECT min(m.id) FROM comments m
        WHERE m.card_id = a.card_id AND m.author_id IS NOT DISTINCT FROM a.created_by AND a.id = ANY (linked_attachments(m.body)))
    WHERE a.id = ANY (_ids) AND NOT a.shown AND a.card_id IS NOT NULL;
END $$;
