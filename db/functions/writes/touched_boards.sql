-- The board of a row in boards, in comments, or in any table with a board_id.
CREATE OR REPLACE FUNCTION board_of(_table text, _id bigint) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
DECLARE
    _board_id bigint;
BEGIN
    IF _table = 'boards' THEN
        RETURN _id;
    ELSIF _table = 'comments' THEN
        RETURN (SELECT c.board_id FROM comments JOIN cards c ON c.id = card_id WHERE comments.id = _id);
    END IF;
    EXECUTE format('SELECT board_id FROM %I WHERE id = $1', _table) INTO _board_id USING _id;
    RETURN _board_id;
END $$;

-- The boards that a write starting from these rows can change, in locking order. It starts only
-- from what the actor can see, so that a stranger cannot fill a board's queue. From there it
-- follows card trees onto any board: upward always, and with _trees also sideways and down,
-- and from every card of the boards if no card is named.
CREATE OR REPLACE FUNCTION touched_boards(_actor bigint, _tables text[], _ids bigint[], _trees boolean)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _card_ids   bigint[];
    _column_ids bigint[];
    _boards     bigint[];
    _linked     bigint[];
    _in_tree    boolean;
BEGIN
    -- Cards and columns come by the thousand, and in every move, so they are looked up together.
    FOR _i IN 1..cardinality(_ids) LOOP
        CASE _tables[_i]
        WHEN 'cards' THEN
            _card_ids := _card_ids || _ids[_i];
        WHEN 'columns' THEN
            _column_ids := _column_ids || _ids[_i];
        WHEN 'users' THEN
            RETURN ARRAY(
                SELECT board_id FROM members
                WHERE user_id = _ids[_i] AND (user_id = _actor OR (SELECT is_admin FROM users WHERE id = _actor))
                ORDER BY board_id);
        WHEN 'teams' THEN
            RETURN boards_of_teams(ARRAY(
                SELECT _ids[_i] WHERE EXISTS (SELECT FROM team_members WHERE team_id = _ids[_i] AND user_id = _actor) OR manages_team(_actor, _ids[_i])));
        ELSE
            _boards := _boards || board_of(_tables[_i], _ids[_i]);
        END CASE;
    END LOOP;

    SELECT ARRAY(
               SELECT board_id FROM board_access
               WHERE user_id = _actor AND board_id = ANY (
                   _boards || ARRAY(SELECT board_id FROM cards WHERE id = ANY (_card_ids))
                           || ARRAY(SELECT board_id FROM columns WHERE id = ANY (_column_ids)))
               ORDER BY board_id),
           _trees OR EXISTS (SELECT FROM child_links WHERE card_id = ANY (_card_ids))
    INTO _boards, _in_tree;
    IF NOT _in_tree THEN
        RETURN _boards;
    END IF;
    _linked := nullif(ARRAY(
        SELECT id FROM cards WHERE id = ANY (_card_ids) AND (parent_id IS NOT NULL OR _trees) AND board_id = ANY (_boards)), '{}');

    IF _trees AND _card_ids IS NOT NULL THEN
        _linked := with_relatives(_linked);
    ELSIF _trees AND (_column_ids IS NULL OR columns_hold_trees(_column_ids, _boards)) THEN -- costly, and so not for a viewer
        _linked := with_relatives(cards_linked_elsewhere(ARRAY(
            SELECT board_id FROM board_access WHERE user_id = _actor AND board_id = ANY (_boards) AND role >= 'editor')));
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

CREATE OR REPLACE FUNCTION columns_hold_trees(_column_ids bigint[], _board_ids bigint[]) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (
        SELECT FROM columns col, LATERAL (SELECT card_id FROM memberships WHERE column_id = col.id AND left_at IS NULL OFFSET 0) m
        WHERE col.id = ANY (_column_ids) AND col.board_id = ANY (_board_ids)
          AND ((SELECT true FROM child_links WHERE card_id = m.card_id) OR (SELECT true FROM rollups WHERE card_id = m.card_id)))
$$;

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
