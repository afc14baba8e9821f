-- The boards that a write naming these things can change, in locking order.
-- Only the actor's own count, so that a stranger cannot fill a board's queue.
CREATE OR REPLACE FUNCTION touched_boards(
    _actor bigint, _board_id bigint, _column_ids bigint[], _card_ids bigint[], _label_id bigint, _comment_id bigint
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT m.board_id
        FROM members m
        WHERE m.user_id = _actor AND m.board_id = ANY (ARRAY(
            SELECT _board_id
            UNION ALL SELECT board_id FROM columns WHERE id = ANY (_column_ids)
            UNION ALL SELECT board_id FROM cards WHERE id = ANY (_card_ids)
            UNION ALL SELECT board_id FROM labels WHERE id = _label_id
            UNION ALL SELECT c.board_id FROM comments JOIN cards c ON c.id = card_id WHERE comments.id = _comment_id
        ))
        ORDER BY m.board_id
    );
END $$;

-- Takes connection-level locks, so call it before BEGIN: a serializable snapshot taken
-- before the wait would be out of date after it, and abort.
CREATE OR REPLACE FUNCTION lock_boards(_board_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
BEGIN
    FOREACH _board_id IN ARRAY _board_ids LOOP
        PERFORM pg_advisory_lock(hashtextextended(lock_salt, _board_id)) FROM secrets WHERE only_row;
    END LOOP;
END $$;
