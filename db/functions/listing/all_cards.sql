-- The user's boards among those chosen, or among those teams' boards. With neither, all of them. Archived boards are left out.
-- The choice is api.BoardChoice as JSON: {"board": ["4"], "team": ["2", "mine"]}
CREATE OR REPLACE FUNCTION chosen_board_ids(_user_id bigint, _choice jsonb) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _boards bigint[] := ARRAY(SELECT jsonb_array_elements_text(_choice -> 'board'));
    _teams  text[] := ARRAY(SELECT jsonb_array_elements_text(_choice -> 'team'));
    _team_ids bigint[] := array_remove(_teams, 'mine')::bigint[]
        || ARRAY(SELECT team_id FROM team_members WHERE user_id = _user_id AND 'mine' = ANY (_teams));
BEGIN
    RETURN ARRAY(
        SELECT b.id FROM board_access m JOIN boards b ON b.id = m.board_id
        WHERE m.user_id = _user_id AND b.archived_at IS NULL AND (
            _boards = '{}' AND _teams = '{}' OR b.id = ANY (_boards)
            OR b.id IN (SELECT board_id FROM team_grants WHERE team_id = ANY (_team_ids)))
        ORDER BY b.id);
END $$;

-- The ids of the next cards of several boards, in order. Each large board gives its own next page, from its own plan
-- and indexes, so the cost follows the number of boards and not of cards. Small ones take longer to plan than to sort, and share a query.
CREATE OR REPLACE FUNCTION all_card_ids(
    _board_ids bigint[], _user_id bigint, _filter jsonb, _sort text, _after_key text, _after_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _direction text := CASE WHEN _sort LIKE '-%' THEN ' DESC' ELSE '' END;
    _order     text;
    _ids       bigint[] := '{}';
    _small     bigint[];
    _columns   bigint[];
BEGIN
    SELECT array_agg(DISTINCT board_id), array_agg(id) FILTER (WHERE archived_at IS NULL) INTO _small, _columns
    FROM (SELECT *, sum(card_count) OVER (PARTITION BY board_id) AS on_board FROM counted_columns WHERE board_id = ANY (_board_ids)) counted
    WHERE on_board <= 100;
    IF _columns IS NOT NULL THEN
        _ids := sorted_card_ids(NULL, columns_condition(_columns) || ' AND ' || boards_filter(_small, _user_id, _filter), _sort, _after_key, _after_id, _limit);
        _board_ids := ARRAY(SELECT unnest(_board_ids) EXCEPT SELECT unnest(_small));
    END IF;

    _ids := _ids || ARRAY(
        SELECT unnest(sorted_card_ids(
            board_id, part || ' AND ' || boards_filter(ARRAY[board_id], _user_id, _filter), _sort, _after_key, _after_id, _limit))
        FROM (
            SELECT board_id, columns_condition(ARRAY[id]) FROM counted_columns -- this sort's index is by column
            WHERE ltrim(_sort, '-') = 'updated' AND board_id = ANY (_board_ids) AND archived_at IS NULL AND card_count > 0
            UNION ALL
            -- The other sorts keep to the board by themselves. Naming its columns too would make matches look rarer than they are.
            SELECT board_id, format('m.column_id <> ALL (%L)', coalesce(array_agg(id) FILTER (WHERE archived_at IS NOT NULL), '{}'))
            FROM counted_columns WHERE ltrim(_sort, '-') <> 'updated' AND board_id = ANY (_board_ids) AND card_count > 0 GROUP BY board_id
        ) parts (board_id, part));

    SELECT concat_ws(', ', 'CASE ' || string_agg(format('WHEN %s THEN %s', condition, n), ' ') || ' END', max(keys[1]) || _direction, 'c.id' || _direction)
    INTO _order FROM sort_runs(NULL, _sort, NULL) WITH ORDINALITY AS runs (condition, keys, id, after, n);
    EXECUTE format(
        'SELECT ARRAY(
            SELECT c.id FROM cards c LEFT JOIN memberships m ON m.card_id = c.id AND m.left_at IS NULL
            WHERE c.id = ANY ($1) ORDER BY %s LIMIT $2
        )', _order
    ) INTO _ids USING _ids, _limit;
    RETURN _ids;
END $$;
