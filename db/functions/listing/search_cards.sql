-- The best matches on the user's boards, after the hit (_after_tier, _after_id). Archived boards are left out, but not
-- archived cards or notes. Each tier stops at the limit, so a common word costs no more than a rare one.
CREATE OR REPLACE FUNCTION search_hits(_user_id bigint, _query text, _kinds text[], _after_tier integer, _after_id bigint, _limit integer)
RETURNS TABLE (tier integer, kind text, id bigint) LANGUAGE plpgsql STABLE ROWS 50 AS $$
DECLARE
    _board_ids bigint[] := ARRAY(
        SELECT b.id FROM board_access m JOIN boards b ON b.id = m.board_id WHERE m.user_id = _user_id AND b.archived_at IS NULL
    );
    _purging boolean := has_deleted_cards(VARIADIC _board_ids);
    _tier    record;
    _ids     bigint[];
BEGIN
    FOR _tier IN
        -- What an earlier tier has found is left out, so that nothing comes twice.
        SELECT t.*, string_agg(format('(%s) IS NOT TRUE', t.condition), ' AND ')
            OVER (PARTITION BY t.kind ORDER BY t.tier ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) AS unseen
        FROM search_tiers(_board_ids, _query) t WHERE t.kind = ANY (_kinds) ORDER BY t.tier
    LOOP
        CONTINUE WHEN _tier.tier < _after_tier;
        _ids := newest_matches(
            _tier.kind, _board_ids,
            concat_ws(' AND ', _tier.condition, _tier.unseen, CASE WHEN _purging AND _tier.kind <> 'note'
                THEN format('NOT card_is_deleted(c.%I)', CASE _tier.kind WHEN 'card' THEN 'id' ELSE 'card_id' END) END),
            _tier.lookup, CASE WHEN _tier.tier = _after_tier THEN _after_id END, _limit);
        RETURN QUERY SELECT _tier.tier, _tier.kind, unnest(_ids);
        _limit := _limit - cardinality(_ids);
        EXIT WHEN _limit = 0;
    END LOOP;
END $$;

-- The ranking, best first. Each condition is on a row c of that kind, which for a card is its row of card_texts.
-- Where the planner cannot tell how many rows meet a condition, lookup is what an index needs to find them.
CREATE OR REPLACE FUNCTION search_tiers(_board_ids bigint[], _query text)
RETURNS TABLE (tier integer, kind text, condition text, lookup text) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _is_title   text := format('c.title_key = %L AND c.archived_at IS NULL', btrim(fold_text(_query)));
    _in_title   text := has_words_condition('c.title_key', _query);
    _in_text    text := has_words_condition('c.search_text', _query);
    _pairs      text := letter_pairs_condition(_query);
    _on_boards  text := in_condition('c.board_id', _board_ids);
    -- Always true, but it lets the planner join the indexes of words with that of the texts which are not in them yet.
    _any_text   text := CASE WHEN _pairs IS NULL THEN format(' AND (c.indexed OR NOT c.indexed AND %s)', _on_boards) ELSE '' END;
    _card_pairs text := '(c.indexed AND ' || _pairs || ' OR NOT c.indexed AND ' || _on_boards || ')';
    _old_key    text := format('lower(old_key) LIKE %L', substr(like_pattern(lower(_query)), 2));
    _any_old_key boolean;
BEGIN
    RETURN QUERY VALUES
        (1, 'card', format('c.id = %L', card_sought(_board_ids, _query)), NULL),
        (2, 'card', format('c.id = ANY (%L)', named_card_ids(_board_ids, _query)), NULL),
        (3, 'card', format('c.id IN (SELECT id FROM cards c WHERE %s AND %s AND %L)', _on_boards, _is_title, btrim(fold_text(_query)) <> ''), NULL),
        (4, 'note', _is_title || ' AND ' || _in_text, _pairs),
        (5, 'card', _in_title || _any_text, _card_pairs),
        (6, 'note', _in_title || ' AND ' || _in_text, _pairs),
        (7, 'file', _in_text, _pairs),
        (8, 'card', _in_text || _any_text, _card_pairs),
        (9, 'note', _in_text, _pairs),
        (10, 'comment', _in_text, _pairs);

    EXECUTE format('SELECT EXISTS (SELECT FROM cards WHERE %s)', _old_key) INTO _any_old_key;
    IF _any_old_key THEN
        RETURN QUERY VALUES
            (11, 'card', format('(SELECT %s FROM cards WHERE id = c.id)', _old_key), format('c.id IN (SELECT id FROM cards WHERE %s)', _old_key));
    END IF;
END $$;

-- The ids of the newest rows of one kind, on these boards and below _before_id, that meet the condition.
CREATE OR REPLACE FUNCTION newest_matches(_kind text, _board_ids bigint[], _condition text, _lookup text, _before_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _recent constant integer := 1000;
    _table  text := CASE _kind WHEN 'card' THEN 'card_texts' WHEN 'file' THEN 'attachments' ELSE _kind || 's' END;
    _seen   text := CASE _kind
        WHEN 'comment' THEN 'EXISTS (SELECT FROM cards WHERE id = c.card_id AND board_id = ANY ($1))'
        WHEN 'file' THEN 'c.board_id = ANY ($1) AND c.shown AND c.taken_card_id IS NULL'
        ELSE 'c.board_id = ANY ($1)'
    END;
    _select constant text := 'SELECT ARRAY(SELECT c.id FROM %I c WHERE %s ORDER BY %s DESC LIMIT $2)';
    _where  text := concat_ws(' AND ', _seen, _condition, 'c.id < ' || _before_id);
    _floor  bigint;
    _ids    bigint[];
    _older  bigint[];
BEGIN
    IF _lookup IS NULL THEN
        EXECUTE format(_select, _table, _where, 'c.id') INTO _ids USING _board_ids, _limit;
        RETURN _ids;
    END IF;

    -- What is common fills the page from the latest rows, and for the rest the index has few entries.
    IF _kind = 'card' THEN
        SELECT max((SELECT max(id) FROM cards WHERE board_id = b.id)) INTO _floor FROM unnest(_board_ids) AS b (id);
    ELSE
        EXECUTE format('SELECT max(id) FROM %I', _table) INTO _floor;
    END IF;
    _floor := greatest(least(_floor, _before_id), 0) - _recent;
    EXECUTE format(_select, _table, _where || ' AND c.id > $3', 'c.id') INTO _ids USING _board_ids, _limit, _floor;
    IF cardinality(_ids) < _limit AND _floor > 0 THEN
        EXECUTE format(_select, _table, concat_ws(' AND ', _where, _lookup, 'c.id + 0 <= $3'), 'c.id + 0') -- + 0 keeps off the primary key
        INTO _older USING _board_ids, _limit - cardinality(_ids), _floor;
    END IF;
    RETURN _ids || _older;
END $$;

-- The part of a text around the longest of the query's words that it holds, or '' with none.
-- Folding changes lengths, so the place in a long text is only estimated, and the part is wide.
CREATE OR REPLACE FUNCTION text_near_words(_text text, _folded text, _query text) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    _reach constant integer := 1000;
    _at    bigint;
BEGIN
    IF _text <> '' THEN
        SELECT place INTO _at FROM regexp_split_to_table(fold_text(_query), '\s+') AS word, strpos(_folded, word) AS place
        WHERE word <> '' AND place > 0 ORDER BY length(word) DESC, place LIMIT 1;
    END IF;
    RETURN coalesce(substr(_text, (_at * length(_text) / length(_folded))::integer - _reach, 2 * _reach), '');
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
            WHERE c.board_id = $1 AND c.archived_at IS NOT NULL AND (c.archived_at, c.id) < ($2, $3) AND %s
            ORDER BY c.archived_at DESC, c.id DESC LIMIT $4
        )', coalesce(text_condition(ARRAY[_board_id], 'c.id', nullif(_query, '')), 'true')
    ) INTO _ids USING _board_id, coalesce(_before_at, 'infinity'), _before_id, _limit;
    RETURN _ids;
END $$;
