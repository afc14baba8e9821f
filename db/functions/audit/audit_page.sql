-- The ids of the latest entries below _before_id that pass the filters. One that is 0, empty or null admits any. It is planned for
-- each call, so that a filter can use its index. A search also finds people by the names and addresses that they have now.
CREATE OR REPLACE FUNCTION audit_page_ids(
    _subjects text[], _actor_id bigint, _user_id bigint, _board_id bigint, _team_id bigint,
    _since timestamptz, _until timestamptz, _query text, _before_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    _pattern text := like_pattern(fold_text(_query));
    _people  bigint[] := ARRAY(SELECT id FROM users WHERE _query <> '' AND fold_text(name || ' @' || handle || ' ' || email) LIKE _pattern);
BEGIN
    RETURN ARRAY(
        SELECT id FROM audit_log
        WHERE id < _before_id
          AND (coalesce(cardinality(_subjects), 0) = 0 OR subject = ANY (_subjects))
          AND (_actor_id = 0 OR actor_id = _actor_id)
          AND (_user_id = 0 OR user_id = _user_id)
          AND (_board_id = 0 OR board_id = _board_id OR subject = 'token' AND details -> 'board_ids' @> to_jsonb(_board_id))
          AND (_team_id = 0 OR team_id = _team_id)
          AND (_since IS NULL OR at >= _since)
          AND (_until IS NULL OR at < _until)
          AND (_query = '' OR search_text LIKE _pattern OR user_id = ANY (_people) OR actor_id = ANY (_people))
        ORDER BY id DESC LIMIT _limit);
END $$;
