-- The boards that a write naming these things can change, in locking order. It starts only
-- from what the actor can see, so that a stranger cannot fill a board's queue. From there it
-- follows card trees onto any board: upward always, and with _trees also sideways and down,
-- and from every card of a board that is named or whose column is. Of the board, label, comment,
-- note and canvas, a write names at most one.
CREATE OR REPLACE FUNCTION touched_boards(
    _actor bigint, _board_id bigint, _column_ids bigint[], _card_ids bigint[],
    _label_id bigint, _comment_id bigint, _note_id bigint, _canvas_id bigint, _trees boolean
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _boards bigint[];
    _linked bigint[];
BEGIN
    -- Each query costs more to start than to run, so only those that are needed are started.
    IF _label_id <> 0 THEN
        SELECT board_id INTO _board_id FROM labels WHERE id = _label_id;
    ELSIF _comment_id <> 0 THEN
        SELECT c.board_id INTO _board_id FROM comments JOIN cards c ON c.id = card_id WHERE comments.id = _comment_id;
    ELSIF _note_id <> 0 THEN
        SELECT board_id INTO _board_id FROM notes WHERE id = _note_id;
    ELSIF _canvas_id <> 0 THEN
        SELECT board_id INTO _board_id FROM canvases WHERE id = _canvas_id;
    END IF;

    _boards := ARRAY(
        SELECT board_id FROM members
        WHERE user_id = _actor AND board_id = ANY (
            _board_id || ARRAY(SELECT board_id FROM cards WHERE id = ANY (_card_ids))
                      || ARRAY(SELECT board_id FROM columns WHERE id = ANY (_column_ids)))
        ORDER BY board_id);
    _linked := nullif(ARRAY(
        SELECT id FROM cards WHERE id = ANY (_card_ids) AND (parent_id IS NOT NULL OR _trees) AND board_id = ANY (_boards)), '{}');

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
