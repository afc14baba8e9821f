-- The conditions that find words in texts. See card_filter.sql.

-- True of the card with this id if its text holds every word, or the query names it.
CREATE OR REPLACE FUNCTION text_condition(_board_ids bigint[], _card_id text, _query text) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    _words text := has_words_condition('t.search_text', _query);
    _rare  bigint[] := cards_with_rare_letters(_board_ids, _query);
BEGIN
    RETURN format('EXISTS (SELECT FROM card_texts t WHERE t.id = %s AND %s AND %s)', _card_id, in_condition('t.board_id', _board_ids),
        any_condition( -- an index serves each
            CASE WHEN _rare IS NULL THEN 't.indexed AND ' || _words END, 'NOT t.indexed AND ' || _words,
            in_condition('t.id', nullif(_rare || named_card_ids(_board_ids, _query), '{}'))));
END $$;

-- Whether few of the boards' texts hold words that are too short for trigrams, as a sample shows.
-- Null for longer words, and where the boards have so few texts that it does not matter.
CREATE OR REPLACE FUNCTION letters_are_rare(_board_ids bigint[], _query text)
RETURNS boolean LANGUAGE plpgsql STABLE STRICT SET enable_seqscan = off AS $$
DECLARE
    _sample constant integer := 300;
    _rare   boolean;
BEGIN
    IF letter_pairs_condition(_query) IS NOT NULL THEN
        EXECUTE format(
            'SELECT count(*) FILTER (WHERE %s) < $1 / 20
             FROM (SELECT c.search_text FROM card_texts c WHERE c.indexed AND %s ORDER BY c.board_id LIMIT $1) c HAVING count(*) = $1',
            has_words_condition('c.search_text', _query), in_condition('c.board_id', _board_ids)
        ) INTO _rare USING _sample;
    END IF;
    RETURN _rare;
END $$;

-- For such rare words, the cards whose indexed text holds them. Otherwise null.
CREATE OR REPLACE FUNCTION cards_with_rare_letters(_board_ids bigint[], _query text)
RETURNS bigint[] LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
DECLARE
    _most constant integer := 10000;
    _ids  bigint[];
BEGIN
    IF letters_are_rare(_board_ids, _query) THEN
        EXECUTE format(
            'SELECT ARRAY(SELECT c.id FROM card_texts c WHERE c.indexed AND %s AND %s AND %s LIMIT (SELECT $1))',
            in_condition('c.board_id', _board_ids), letter_pairs_condition(_query), has_words_condition('c.search_text', _query)
        ) INTO _ids USING _most;
    END IF;
    RETURN CASE WHEN cardinality(_ids) < _most THEN _ids END;
END $$;

-- True where a folded text holds every word. LIKE's wildcards are plain characters.
CREATE OR REPLACE FUNCTION has_words_condition(_column text, _query text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '(' || coalesce(string_agg(format('%s LIKE %L', _column, like_pattern(word)), ' AND '), (_query = '')::text) || ')'
    FROM regexp_split_to_table(fold_text(_query), '\s+') AS word
    WHERE word <> ''
$$;

CREATE OR REPLACE FUNCTION like_pattern(_text text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '%' || regexp_replace(_text, '[\\%_]', '\\\&', 'g') || '%'
$$;

-- The cards that the query names outright: by number, by key, or by the whole of an old key.
CREATE OR REPLACE FUNCTION named_card_ids(_board_ids bigint[], _query text) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN array_remove(ARRAY(
        SELECT id FROM cards WHERE board_id = ANY (_board_ids) AND number = card_number_in(_query)
        UNION ALL
        SELECT id FROM cards WHERE lower(old_key) = lower(btrim(_query)) AND board_id + 0 = ANY (_board_ids) -- + 0 keeps to the key's index
    ) || card_sought(_board_ids, _query), NULL);
END $$;

-- 12 for "12" and "#12", else null.
CREATE OR REPLACE FUNCTION card_number_in(_query text) RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
    SELECT substring(_query FROM '^\s*#?([0-9]{1,15})\s*$')::bigint
$$;
