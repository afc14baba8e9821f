-- Exact counts of the cards that pass a filter, for every column in sight.
CREATE OR REPLACE FUNCTION count_cards(_board_id bigint, _user_id bigint, _filter jsonb)
RETURNS TABLE (column_id bigint, cards bigint) LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF _filter = '{}' THEN
        RETURN QUERY SELECT id, card_count::bigint FROM counted_columns WHERE board_id = _board_id AND archived_at IS NULL;
        RETURN;
    END IF;
    RETURN QUERY EXECUTE format(
        'SELECT id, coalesce(matches.cards, 0)
         FROM unnest($1) AS id
         LEFT JOIN (
             SELECT m.column_id, count(*) AS cards FROM memberships m LEFT JOIN cards c ON c.id = m.card_id
             WHERE m.column_id = ANY ($1) AND m.left_at IS NULL AND %s GROUP BY m.column_id
         ) matches ON matches.column_id = id', card_filter(_board_id, _user_id, _filter)
    ) USING open_column_ids(_board_id);
END $$;

-- The same for each swimlane that has cards. A card is in the lane of each of its
-- labels or assignees, or of its parent, or with none in lane 0.
CREATE OR REPLACE FUNCTION count_lane_cards(_board_id bigint, _user_id bigint, _filter jsonb, _kind text)
RETURNS TABLE (lane_id bigint, column_id bigint, cards bigint) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY EXECUTE format(
        'SELECT coalesce(%s, 0), m.column_id, count(*)
         FROM memberships m LEFT JOIN cards c ON c.id = m.card_id %s
         WHERE m.column_id = ANY ($1) AND m.left_at IS NULL AND %s GROUP BY 1, 2 ORDER BY 1, 2',
        CASE _kind WHEN 'label' THEN 'lane.label_id' WHEN 'assignee' THEN 'lane.user_id' ELSE 'c.parent_id' END,
        CASE _kind
            WHEN 'label' THEN 'LEFT JOIN card_labels lane ON lane.card_id = m.card_id AND lane.board_id = $2'
            WHEN 'assignee' THEN 'LEFT JOIN card_assignees lane ON lane.card_id = m.card_id AND lane.board_id = $2'
        END,
        card_filter(_board_id, _user_id, _filter)
    ) USING open_column_ids(_board_id), _board_id;
END $$;

CREATE OR REPLACE FUNCTION open_column_ids(_board_id bigint) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(SELECT id FROM columns WHERE board_id = _board_id AND archived_at IS NULL)
$$;
