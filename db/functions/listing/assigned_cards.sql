-- The ids of the next cards that are assigned to a user: unfinished ones first, and then by due date and id.
-- _after_due is null on a first page.
CREATE OR REPLACE FUNCTION assigned_card_ids(_user_id bigint, _after_finished boolean, _after_due text, _after_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _board_ids bigint[] := ARRAY(
        SELECT id FROM unnest(chosen_board_ids(_user_id, '{}')) AS id
        WHERE (SELECT true FROM card_assignees WHERE board_id = id AND user_id = _user_id ORDER BY card_id LIMIT 1));
    _ids bigint[] := '{}';
BEGIN
    IF NOT _after_finished THEN
        _ids := all_card_ids(_board_ids, _user_id, '{"assignee": ["me"], "state": "open"}', 'due', _after_due, _after_id, _limit);
        _after_due := NULL;
        _after_id := NULL;
    END IF;
    IF cardinality(_ids) < _limit THEN
        _ids := _ids || all_card_ids(
            _board_ids, _user_id, '{"assignee": ["me"], "state": "finished"}', 'due', _after_due, _after_id, _limit - cardinality(_ids));
    END IF;
    RETURN _ids;
END $$;
