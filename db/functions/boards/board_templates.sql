-- Members may copy a board, as they may export it. So may anyone who could join a template.
CREATE OR REPLACE FUNCTION may_copy_board(_user_id bigint, _board_id bigint) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM board_access WHERE board_id = _board_id AND user_id = _user_id)
        OR EXISTS (SELECT FROM open_boards o JOIN board_profiles p ON p.board_id = o.id WHERE o.id = _board_id AND p.is_template);
END $$;
