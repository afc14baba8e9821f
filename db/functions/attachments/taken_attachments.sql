-- Gives the copy of a taken card attachments of its own, which share the originals' bytes.
-- Those of comments are kept as drafts, for the restored comments to claim.
CREATE OR REPLACE FUNCTION keep_taken_attachments(_board_id bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _new_ids jsonb := (
        SELECT jsonb_object_agg(id, nextval('attachments_id_seq')) FROM (SELECT id FROM attachments WHERE card_id = _card_id AND shown ORDER BY id) kept);
BEGIN
    IF _new_ids IS NULL THEN
        RETURN;
    END IF;
    INSERT INTO attachments (
        id, board_id, taken_card_id, file_id, name, media_type, size, width, height, is_cover, created_by, created_by_name, created_at, drafted_at
    ) OVERRIDING SYSTEM VALUE
    SELECT (_new_ids ->> id::text)::bigint, _board_id, card_id, file_id, name, media_type, size, width, height, is_cover,
           created_by, created_by_name, created_at, CASE WHEN comment_id IS NOT NULL THEN clock_timestamp() END
    FROM attachments WHERE card_id = _card_id AND shown;
    UPDATE taken_cards SET description = relink_attachments(description, _new_ids) WHERE board_id = _board_id AND card_id = _card_id;
    UPDATE taken_comments SET body = relink_attachments(body, _new_ids) WHERE board_id = _board_id AND card_id = _card_id;
END $$;
