-- Pages of what gathers on one card. The planner expects a card to have only a few rows, and would sort them all, so
-- the settings keep it to an index's order. Callers have already checked that the user may see the card.

CREATE OR REPLACE FUNCTION comment_page_ids(_card_id bigint, _latest_first boolean, _last_at timestamptz, _last_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE SET enable_sort = off AS $$
BEGIN
    IF _latest_first THEN
        RETURN ARRAY(
            SELECT id FROM comments WHERE card_id = _card_id AND (created_at, id) < (_last_at, _last_id) ORDER BY created_at DESC, id DESC LIMIT _limit);
    END IF;
    RETURN ARRAY(SELECT id FROM comments WHERE card_id = _card_id AND (created_at, id) > (_last_at, _last_id) ORDER BY created_at, id LIMIT _limit);
END $$;

-- At least the next _limit rows of a card's history before (_before_at, _before_seq), in no order.
-- A card's memberships never overlap, so the order in which they ended, which is indexed, is that in which they began.
CREATE OR REPLACE FUNCTION history_page(_card_id bigint, _user_id bigint, _before_at timestamptz, _before_seq bigint, _limit integer)
RETURNS TABLE (
    seq bigint, at timestamptz, field text, old_value text, new_value text, actor_id bigint, actor_name text, history_missing boolean
) LANGUAGE plpgsql STABLE SET enable_sort = off AS $$
#variable_conflict use_column
DECLARE
    _last_end timestamptz := (SELECT left_at FROM memberships WHERE card_id = _card_id AND left_at > _before_at ORDER BY left_at LIMIT 1);
BEGIN
    RETURN QUERY
    WITH earlier AS NOT MATERIALIZED (
        SELECT * FROM card_history WHERE card_id = _card_id AND reader_id = _user_id AND (at, seq) < (_before_at, _before_seq)
    )
    SELECT seq, at, field, old_value, new_value, actor_id, actor_name, history_missing FROM (
        (SELECT * FROM earlier WHERE NOT is_membership ORDER BY at DESC, seq DESC LIMIT _limit)
        UNION ALL
        (SELECT * FROM earlier WHERE is_membership AND left_at IS NULL)
        UNION ALL
        (SELECT * FROM earlier WHERE is_membership AND left_at <= coalesce(_last_end, 'infinity') ORDER BY left_at DESC FETCH FIRST _limit ROWS WITH TIES)
    ) page;
END $$;

-- The version of the nth stored revision below _before, or 0 if there are fewer. A query on all_revisions can stop there.
CREATE OR REPLACE FUNCTION nth_version_before(_kind text, _id bigint, _before bigint, _n integer)
RETURNS bigint LANGUAGE plpgsql STABLE SET enable_sort = off AS $$
BEGIN
    RETURN coalesce(CASE _kind
        WHEN 'card' THEN (SELECT version FROM revisions WHERE card_id = _id AND version < _before ORDER BY version DESC OFFSET _n - 1 LIMIT 1)
        WHEN 'note' THEN (SELECT version FROM revisions WHERE note_id = _id AND version < _before ORDER BY version DESC OFFSET _n - 1 LIMIT 1)
        WHEN 'canvas' THEN (SELECT version FROM revisions WHERE canvas_id = _id AND version < _before ORDER BY version DESC OFFSET _n - 1 LIMIT 1)
    END, 0);
END $$;

-- It reads only the descendants that are parents, or whose date has passed somewhere on Earth.
CREATE OR REPLACE FUNCTION count_overdue_descendants(_card_id bigint)
RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        WITH RECURSIVE parents AS (
            SELECT _card_id AS id
            UNION ALL
            SELECT r.card_id FROM parents p, LATERAL (SELECT card_id FROM rollups WHERE parent_id = p.id OFFSET 0) r
        ), dated AS (
            SELECT c.board_id, array_agg(c.id) AS ids, array_agg(c.due_date) AS dates
            FROM parents p, LATERAL (SELECT id, board_id, due_date FROM cards WHERE parent_id = p.id AND due_date <= current_date + 1 OFFSET 0) c
            GROUP BY c.board_id
        )
        SELECT coalesce(sum(overdue.cards), 0) FROM dated, count_among(
            ARRAY(SELECT id FROM columns WHERE board_id = dated.board_id AND kind IN ('todo', 'doing') AND deleted_at IS NULL),
            ARRAY(SELECT id FROM unnest(ids, dates) AS card (id, due) WHERE due < (SELECT today_in(time_zone) FROM boards b WHERE b.id = dated.board_id))
        ) overdue);
END $$;
