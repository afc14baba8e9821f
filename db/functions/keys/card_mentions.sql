-- The other cards, and then the notes, on the user's boards whose text names a card, each newest first. A comment stands for its card.
-- It gives at least the next _limit after (_after_kind, _before_id), in no order, and one can come more than once.
-- A table scan would parse every text, however small the table.
CREATE OR REPLACE FUNCTION card_mentions(_user_id bigint, _card_id bigint, _after_kind text, _before_id bigint, _limit integer)
RETURNS TABLE (kind text, id bigint, board_id bigint, number bigint, title text) LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
DECLARE
    _visible   bigint[] := visible_board_ids(_user_id);
    _board_ids bigint[];
    _names     text[];
BEGIN
    FOR _board_ids, _names IN SELECT board_ids, array_agg(name) FROM names_of_card(_visible, _card_id) GROUP BY 1 LOOP
        RETURN QUERY
        SELECT 'card', c.id, c.board_id, c.number, c.title
        FROM (
            SELECT found.id, bool_or(found.in_comment) AS in_comment FROM (
                SELECT t.id, false AS in_comment FROM card_texts t WHERE t.named_cards && _names
                UNION ALL
                SELECT m.card_id, true FROM comments m WHERE card_names_in(m.body) && _names
            ) found
            GROUP BY 1 ORDER BY 1 DESC OFFSET 0 -- so that only the page's cards are read
        ) naming, LATERAL (SELECT * FROM cards WHERE cards.id = naming.id OFFSET 0) c
        WHERE (_after_kind < 'card' OR _after_kind = 'card' AND naming.id < _before_id)
          AND naming.id <> _card_id AND c.board_id = ANY (_board_ids) AND NOT card_is_deleted(c.id)
          AND (naming.in_comment OR shows_name(c.id, _names))
        ORDER BY naming.id DESC LIMIT _limit;

        RETURN QUERY
        SELECT 'note', n.id, n.board_id, NULL::bigint, n.title::text FROM notes n
        WHERE card_names_in(n.body) && _names AND n.board_id + 0 = ANY (_board_ids) -- + 0 keeps to the other index
          AND (_after_kind < 'note' OR _after_kind = 'note' AND n.id + 0 < _before_id);
    END LOOP;
END $$;

-- For a card that holds one of the names: whether that is in a text that people see, and not only in a removed field or an option.
CREATE OR REPLACE FUNCTION shows_name(_card_id bigint, _names text[]) RETURNS boolean LANGUAGE sql STABLE COST 1000 AS $$
    SELECT (cards_named_by_values(c.field_values) && _names) IS NOT TRUE
        OR cards_named_by(c.title, c.description, c.blocked_reason, (
            SELECT jsonb_object_agg(f.id, c.field_values -> f.id::text) FROM custom_fields f
            WHERE f.board_id = c.board_id AND f.type IN ('text', 'url') AND f.removed_at IS NULL)) && _names
    FROM cards c WHERE c.id = _card_id
$$;

-- Whatever card_names_in can give that leads a reader of these boards to the card, each with the boards on which it does.
CREATE OR REPLACE FUNCTION names_of_card(_board_ids bigint[], _card_id bigint)
RETURNS TABLE (name text, board_ids bigint[]) LANGUAGE sql STABLE AS $$
    WITH held AS (
        SELECT board_id, number FROM cards WHERE id = _card_id
        UNION
        SELECT board_id, number FROM former_numbers WHERE card_id = _card_id
    ), keys (key) AS (
        SELECT k.key || '-' || held.number FROM held JOIN board_keys k USING (board_id)
        UNION
        SELECT upper(old_key) FROM cards WHERE id = _card_id AND old_key IS NOT NULL
    )
    SELECT key, ARRAY(
        SELECT unnest(_board_ids) WHERE card_with_key(_board_ids, key) = _card_id
        EXCEPT
        SELECT board_id FROM cards WHERE lower(old_key) = lower(key)
        UNION
        SELECT board_id FROM cards WHERE id = _card_id AND card_with_key_on(_board_ids, board_id, key) = _card_id)
    FROM keys
    UNION ALL
    SELECT board_id || ':' || key, _board_ids FROM held, keys WHERE card_with_key_on(_board_ids, board_id, key) = _card_id
    UNION ALL
    SELECT board_id || ':' || _card_id, _board_ids FROM memberships WHERE card_id = _card_id GROUP BY board_id
$$;
