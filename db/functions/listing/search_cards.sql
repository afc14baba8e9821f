-- The best matches on the user's boards: by key, then by number or old key, then in the title, then anywhere,
-- then by the start of an old key, and newest first within each. Archived boards are left out, but not archived cards.
-- Each tier stops at the limit, so a common word costs no more than a rare one.
CREATE OR REPLACE FUNCTION search_card_ids(_user_id bigint, _query text, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _board_ids bigint[] := ARRAY(
        SELECT b.id FROM board_access m JOIN boards b ON b.id = m.board_id WHERE m.user_id = _user_id AND b.archived_at IS NULL
    );
    _kept  text := CASE WHEN has_deleted_cards(VARIADIC _board_ids) THEN 'AND NOT card_is_deleted(c.id)' END;
    _tier  text;
    _more  bigint[];
    _found bigint[] := '{}';
BEGIN
    FOREACH _tier IN ARRAY ARRAY[
        format('c.id = %L', card_with_key(_board_ids, _query)),
        named_condition(_board_ids, _query),
        words_condition('title_key', _query),
        words_condition('search_text', _query),
        format('lower(c.old_key) LIKE %L', substr(like_pattern(lower(_query)), 2))
    ] LOOP
        EXECUTE format(
            'SELECT ARRAY(SELECT c.id FROM cards c WHERE c.board_id = ANY ($1) AND c.id <> ALL ($2) AND %s %s ORDER BY c.id DESC LIMIT $3)',
            _tier, _kept
        ) INTO _more USING _board_ids, _found, _limit - cardinality(_found);
        _found := _found || _more;
        EXIT WHEN cardinality(_found) = _limit;
    END LOOP;
    RETURN _found;
END $$;

-- A board's archived cards, latest first, that were archived before (_before_at, _before_id).
CREATE OR REPLACE FUNCTION archived_card_ids(_board_id bigint, _query text, _before_at timestamptz, _before_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _ids bigint[];
BEGIN
    EXECUTE format(
        'SELECT ARRAY(
            SELECT c.id FROM cards c
            WHERE c.board_id = $1 AND c.archived_at IS NOT NULL AND (c.archived_at, c.id) < ($2, $3) AND (%s OR %s)
            ORDER BY c.archived_at DESC, c.id DESC LIMIT $4
        )', words_condition('search_text', _query), named_condition(ARRAY[_board_id], _query)
    ) INTO _ids USING _board_id, coalesce(_before_at, 'infinity'), _before_id, _limit;
    RETURN _ids;
END $$;
