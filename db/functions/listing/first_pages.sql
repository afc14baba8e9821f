-- The ids of the first cards of several columns, column by column. _matches says how many of each one's cards pass the filter.
-- Those exact counts choose how to find the cards, since the planner's guess for a range or a word can be fifty times too low.
-- A count of 0 stands for one that was not finished, and leaves the choice to the planner.
CREATE OR REPLACE FUNCTION first_page_ids(
    _board_id bigint, _column_ids bigint[], _matches bigint[], _user_id bigint, _filter jsonb, _sort text, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _condition text;
    _sparse    bigint[];
    _ids       bigint[];
BEGIN
    IF _filter = '{}' OR _sort <> 'manual' THEN
        RETURN ARRAY(SELECT unnest(page_card_ids(_board_id, id, _user_id, _filter, _sort, NULL, NULL, _limit)) FROM unnest(_column_ids) AS id);
    END IF;
    _condition := card_filter(_board_id, _user_id, _filter);
    -- Walking down a column until the page is full reads limit × cards ÷ matches of them. Where the matches are fewer, all are sorted.
    _sparse := ARRAY(
        SELECT column_id FROM unnest(_column_ids, _matches) AS asked (column_id, matches) JOIN column_counts USING (column_id)
        WHERE matches < _limit::bigint * cards / nullif(matches, 0));
    IF _sparse <> '{}' THEN
        EXECUTE format(
            'SELECT ARRAY(
                SELECT unnest((array_agg(m.card_id ORDER BY m.position, m.card_id))[:$2])
                FROM memberships m LEFT JOIN cards c ON c.id = m.card_id
                WHERE m.column_id = ANY ($1) AND m.left_at IS NULL AND %s GROUP BY m.column_id
            )', _condition
        ) INTO _ids USING _sparse, _limit;
    END IF;
    RETURN _ids || ARRAY(
        SELECT unnest(CASE matches
            WHEN 0 THEN column_page_ids(_board_id, id, _condition, _limit) ELSE walk_column(_board_id, id, _condition, _limit) END)
        FROM unnest(_column_ids, _matches) AS asked (id, matches) WHERE id <> ALL (_sparse));
END $$;

CREATE OR REPLACE FUNCTION column_page_ids(_board_id bigint, _column_id bigint, _condition text, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN sorted_card_ids(_board_id, format('m.column_id = %s AND %s', _column_id, _condition), 'manual', NULL, NULL, _limit);
END $$;

CREATE OR REPLACE FUNCTION walk_column(_board_id bigint, _column_id bigint, _condition text, _limit integer)
RETURNS bigint[] LANGUAGE sql STABLE SET enable_sort = off SET enable_hashjoin = off AS $$
    SELECT column_page_ids(_board_id, _column_id, _condition, _limit)
$$;
