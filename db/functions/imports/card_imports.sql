-- Puts a board's imported comments into its record, which COPY cannot do before they have ids.
CREATE OR REPLACE FUNCTION import_comment_history(_board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO changes (board_id, command, card_id, field, new_id, actor_id, actor_name, at)
    SELECT c.board_id, extract(epoch FROM m.created_at) * 1000000, c.id, 'comment', m.id, m.author_id, m.author_name, m.created_at
    FROM cards c JOIN comments m ON m.card_id = c.id WHERE c.board_id = _board_id;
END $$;
