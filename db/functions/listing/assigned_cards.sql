-- The ids of the next cards that are assigned to a user: unfinished ones first, and then by due date and id.
-- _after_due is null on a first page.
CREATE OR REPLACE FUNCTION assigned_card_ids(_user_id bigint, _after_finished boolean, _after_due text, _after_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _board_ids bigint[] := chosen_board_ids(_user_id, '{}');
    _due       date := coalesce(_after_due, '-infinity');
    _ids       bigint[] := '{}';
BEGIN
    IF NOT _after_finished THEN
        _ids := assigned_page_ids(_board_ids, _user_id, '{todo, doing}', _due, coalesce(_after_id, 0), _limit);
        _due := '-infinity';
    END IF;
    IF cardinality(_ids) < _limit THEN
        _ids := _ids || assigned_page_ids(_board_ids, _user_id, '{done, dropped}', _due, coalesce(_after_id, 0), _limit - cardinality(_ids));
    END IF;
    RETURN _ids;
END $$;

-- The same for the cards in columns of these kinds. Where the user has few of a board's cards, all are sorted.
-- The planner is given no choices here, since it cannot know that the earliest dates are mostly those of finished cards.
CREATE OR REPLACE FUNCTION assigned_page_ids(
    _board_ids bigint[], _user_id bigint, _kinds column_kind[], _after_due date, _after_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT c.id
        FROM unnest(_board_ids) AS b (id)
        CROSS JOIN LATERAL (
            SELECT array_agg(col.id) AS ids, sum(n.cards) AS cards, ceil(sqrt(_limit * sum(n.cards)::float8))::integer AS few
            FROM columns col, LATERAL (SELECT cards FROM column_counts WHERE column_id = col.id OFFSET 0) n
            WHERE col.board_id = b.id AND col.kind = ANY (_kinds) AND col.archived_at IS NULL
            HAVING sum(n.cards) > 0
        ) wanted
        CROSS JOIN LATERAL (
            SELECT ARRAY(SELECT card_id FROM card_assignees WHERE board_id = b.id AND user_id = _user_id ORDER BY card_id LIMIT wanted.few) AS ids OFFSET 0
        ) own
        CROSS JOIN LATERAL unnest(CASE
            WHEN cardinality(own.ids) < wanted.few
            THEN ARRAY(
                SELECT card.id FROM unnest(own.ids) AS card (id)
                WHERE (SELECT column_id FROM memberships WHERE card_id = card.id AND left_at IS NULL) = ANY (wanted.ids))
            ELSE assigned_candidates(b.id, wanted.ids, wanted.cards, _user_id, _after_due, _after_id, _limit)
        END) AS candidate (id)
        CROSS JOIN LATERAL (SELECT id, coalesce(due_date, 'infinity') AS due FROM cards WHERE id = candidate.id OFFSET 0) c
        WHERE (c.due, c.id) > (_after_due, _after_id)
        ORDER BY c.due, c.id LIMIT _limit);
END $$;

-- At least the user's next cards in some columns of one board, which hold _cards in all. It goes through the board by due date,
-- but gives up once reading those columns whole would have been as quick. So the other columns' size does not matter.
CREATE OR REPLACE FUNCTION assigned_candidates(
    _board_id bigint, _column_ids bigint[], _cards bigint, _user_id bigint, _after_due date, _after_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE SET enable_sort = off AS $$
DECLARE
    _ids bigint[];
BEGIN
    _ids := ARRAY(
        SELECT c.id FROM (
            SELECT id FROM cards
            WHERE board_id = _board_id AND archived_at IS NULL AND (coalesce(due_date, 'infinity'), id) > (_after_due, _after_id)
            ORDER BY coalesce(due_date, 'infinity'), id LIMIT _cards
        ) c
        WHERE (SELECT true FROM card_assignees WHERE card_id = c.id AND user_id = _user_id)
          AND (SELECT column_id FROM memberships WHERE card_id = c.id AND left_at IS NULL) = ANY (_column_ids)
        LIMIT _limit);
    -- A short page will do if it is the board's last.
    IF cardinality(_ids) = _limit OR NOT EXISTS (
        SELECT FROM cards WHERE board_id = _board_id AND archived_at IS NULL AND (coalesce(due_date, 'infinity'), id) > (_after_due, _after_id)
        ORDER BY coalesce(due_date, 'infinity'), id OFFSET _cards
    ) THEN
        RETURN _ids;
    END IF;
    RETURN ARRAY(
        SELECT m.card_id FROM unnest(_column_ids) AS col (id),
            LATERAL (SELECT card_id FROM memberships WHERE column_id = col.id AND left_at IS NULL OFFSET 0) m
        WHERE (SELECT true FROM card_assignees WHERE card_id = m.card_id AND user_id = _user_id));
END $$;
