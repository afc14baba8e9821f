-- The boards that a write naming these things can change, in locking order. It starts only
-- from what the actor can see, so that a stranger cannot fill a board's queue. From there it
-- follows card trees onto any board: upward always, and with _trees also sideways and down,
-- and from every card of a board that is named or whose column is.
CREATE OR REPLACE FUNCTION touched_boards(
    _actor bigint, _board_id bigint, _column_ids bigint[], _card_ids bigint[],
    _label_id bigint, _comment_id bigint, _note_id bigint, _canvas_id bigint, _trees boolean
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _boards bigint[];
    _linked bigint[];
BEGIN
    SELECT coalesce(array_agg(DISTINCT named.board_id ORDER BY named.board_id), '{}'),
           array_agg(named.card_id) FILTER (WHERE named.has_parent OR _trees AND named.card_id IS NOT NULL)
    INTO _boards, _linked
    FROM (
        SELECT board_id, id AS card_id, parent_id IS NOT NULL AS has_parent FROM cards WHERE id = ANY (_card_ids)
        UNION ALL SELECT board_id, NULL, false FROM columns WHERE id = ANY (_column_ids)
        UNION ALL SELECT board_id, NULL, false FROM labels WHERE id = _label_id
        UNION ALL SELECT c.board_id, NULL, false FROM comments JOIN cards c ON c.id = card_id WHERE comments.id = _comment_id
        UNION ALL SELECT board_id, NULL, false FROM notes WHERE id = _note_id
        UNION ALL SELECT board_id, NULL, false FROM canvases WHERE id = _canvas_id
        UNION ALL SELECT _board_id, NULL, false
    ) named
    JOIN members m ON m.board_id = named.board_id AND m.user_id = _actor;

    IF _trees THEN
        _linked := with_relatives(CASE WHEN _card_ids IS NULL THEN cards_linked_elsewhere(_boards) ELSE _linked END);
    END IF;
    IF _linked IS NULL THEN
        RETURN _boards;
    END IF;
    RETURN ARRAY(
        WITH RECURSIVE lineage AS (
            SELECT board_id, parent_id FROM cards WHERE id = ANY (_linked)
            UNION
            SELECT c.board_id, c.parent_id FROM lineage l JOIN cards c ON c.id = l.parent_id
        )
        SELECT board_id FROM lineage UNION SELECT unnest(_boards) ORDER BY 1
    );
END $$;

-- Adds the siblings and children whose shares a change to these cards' links can move:
-- those that have one, and enough of the rest to cover a family that shrinks to ten.
CREATE OR REPLACE FUNCTION with_relatives(_card_ids bigint[]) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT _card_ids || ARRAY(
        SELECT relative.card_id
        FROM (SELECT parent_id FROM child_links WHERE card_id = ANY (_card_ids) UNION SELECT unnest(_card_ids)) family
        CROSS JOIN LATERAL (
            SELECT card_id FROM child_links WHERE parent_id = family.parent_id AND share IS NOT NULL
            UNION ALL
            (SELECT card_id FROM child_links WHERE parent_id = family.parent_id ORDER BY card_id LIMIT 11)
        ) relative
    )
$$;

-- The children in the links that cross from or to these boards. Subqueries rather than joins
-- make it start from the boards' own cards, and not from every link in the database.
CREATE OR REPLACE FUNCTION cards_linked_elsewhere(_board_ids bigint[]) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(
        SELECT c.id FROM cards c
        WHERE c.board_id = ANY (_board_ids) AND c.board_id <> (SELECT board_id FROM cards WHERE id = c.parent_id)
        UNION ALL
        SELECT unnest(ARRAY(SELECT id FROM cards WHERE parent_id = c.id AND board_id <> c.board_id))
        FROM cards c WHERE c.board_id = ANY (_board_ids)
    )
$$;
