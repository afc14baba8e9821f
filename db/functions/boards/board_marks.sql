-- Null leaves the star, or the time of the last opening, as it is.
CREATE OR REPLACE FUNCTION mark_board(_actor bigint, _board_id bigint, _starred boolean, _opened_at timestamptz) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    -- Marks are written without the board's lock, so this keeps the member from being removed meanwhile.
    PERFORM FROM board_access WHERE board_id = _board_id AND user_id = _actor FOR KEY SHARE;
    PERFORM authorize(_actor, _board_id, 'viewer', _even_if_archived => true);
    INSERT INTO board_marks AS old VALUES (_board_id, _actor, _starred IS TRUE, _opened_at)
    ON CONFLICT (board_id, user_id) DO UPDATE SET starred = coalesce(_starred, old.starred), opened_at = coalesce(_opened_at, old.opened_at);
    IF _starred IS NOT NULL THEN
        PERFORM signal_ids('users', ARRAY[_actor]);
    END IF;
END $$;
