-- Pages of people and teams, by name. They are planned with their values in place, as in card_filter.sql.

-- The ids of the next users u after (_after_name, _after_id) who pass a condition.
CREATE OR REPLACE FUNCTION user_ids_by_name(_condition text, _after_name text, _after_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _ids bigint[];
BEGIN
    EXECUTE format(
        'SELECT ARRAY(SELECT u.id FROM users u WHERE %s AND (fold_text(u.name), u.id) > ($1, $2) ORDER BY fold_text(u.name), u.id LIMIT $3)', _condition
    ) INTO _ids USING _after_name, _after_id, _limit;
    RETURN _ids;
END $$;

CREATE OR REPLACE FUNCTION user_name_condition(_query text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE _query WHEN '' THEN 'true' ELSE format('fold_text(u.name || '' @'' || u.handle) LIKE %L', like_pattern(fold_text(_query))) END
$$;

-- True of the users whom a query selects. A few are named, so that they are sorted, and for many the index of names is walked.
CREATE OR REPLACE FUNCTION user_group_condition(_select text) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _many constant integer := 300;
    _ids  bigint[];
BEGIN
    EXECUTE format('SELECT ARRAY(%s LIMIT %s)', _select, _many) INTO _ids;
    RETURN CASE WHEN cardinality(_ids) < _many THEN in_condition('u.id', _ids) ELSE format('u.id IN (%s)', _select) END;
END $$;

-- For a group in two parts, such as a team's maintainers and then the others. _rows is the FROM and WHERE of its rows, which have a user_id.
CREATE OR REPLACE FUNCTION group_page_ids(
    _rows text, _in_first_part text, _query text, _after_first_part boolean, _after_name text, _after_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _part text;
    _ids  bigint[] := '{}';
BEGIN
    FOREACH _part IN ARRAY (ARRAY[_in_first_part, negated(_in_first_part)])[1 + _after_first_part::integer:] LOOP
        _ids := _ids || user_ids_by_name(
            user_name_condition(_query) || ' AND ' || user_group_condition(format('SELECT user_id %s AND %s', _rows, _part)),
            _after_name, _after_id, _limit - cardinality(_ids));
        _after_name := '';
        _after_id := 0;
    END LOOP;
    RETURN _ids;
END $$;

CREATE OR REPLACE FUNCTION member_page_ids(_board_id bigint, _query text, _after_team_only boolean, _after_name text, _after_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT group_page_ids('FROM members WHERE board_id = ' || _board_id, 'direct_role IS NOT NULL', _query, _after_team_only, _after_name, _after_id, _limit)
$$;

CREATE OR REPLACE FUNCTION team_member_page_ids(_team_id bigint, _query text, _after_other boolean, _after_name text, _after_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT group_page_ids('FROM team_members WHERE team_id = ' || _team_id, 'maintainer', _query, _after_other, _after_name, _after_id, _limit)
$$;

-- An address must be given whole, so that this reveals nobody's.
CREATE OR REPLACE FUNCTION found_user_ids(_actor bigint, _query text, _limit integer) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN user_ids_by_name(format(
        'u.deactivated_at IS NULL AND (lower(u.email) = lower(%L) OR %s) AND can_see_user(%s, u.id)', _query, user_name_condition(_query), _actor
    ), '', 0, _limit);
END $$;

CREATE OR REPLACE FUNCTION account_page_ids(_query text, _after_name text, _after_id bigint, _limit integer) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT user_ids_by_name(
        CASE _query WHEN '' THEN 'true' ELSE format('fold_text(u.name || '' @'' || u.handle || '' '' || u.email) LIKE %L', like_pattern(fold_text(_query))) END,
        _after_name, _after_id, _limit)
$$;

-- The user's own teams come first.
CREATE OR REPLACE FUNCTION team_page_ids(_user_id bigint, _query text, _after_other boolean, _after_name text, _after_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    _own   bigint[] := ARRAY(SELECT team_id FROM team_members WHERE user_id = _user_id);
    _other boolean;
    _ids   bigint[] := '{}';
BEGIN
    FOREACH _other IN ARRAY (ARRAY[false, true])[1 + _after_other::integer:] LOOP
        _ids := _ids || ARRAY(
            SELECT id FROM teams
            WHERE CASE WHEN _other THEN id <> ALL (_own) ELSE id = ANY (_own) END AND (fold_text(name), id) > (_after_name, _after_id)
              AND (_query = '' OR fold_text(name || ' @' || handle) LIKE like_pattern(fold_text(_query)))
            ORDER BY fold_text(name), id LIMIT _limit - cardinality(_ids));
        _after_name := '';
        _after_id := 0;
    END LOOP;
    RETURN _ids;
END $$;
