-- The cards that pass a filter, of all that are or were on a board, each with its last column there. An archived card is
-- judged as it stands. One that has left has the labels and assignees that it had then, and no other field.
CREATE OR REPLACE FUNCTION cards_ever_matching(_board_id bigint, _user_id bigint, _filter jsonb)
RETURNS TABLE (card_id bigint, column_id bigint, live boolean) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY EXECUTE format($query$
        SELECT m.card_id, m.column_id, true FROM memberships m LEFT JOIN cards c ON c.id = m.card_id
        WHERE m.column_id = ANY ($2) AND m.left_at IS NULL AND %1$s
        UNION ALL
        SELECT m.card_id, m.column_id, false FROM exits m JOIN cards c ON c.id = m.card_id
        WHERE m.board_id = $1 AND c.board_id = $1 AND c.archived_at IS NOT NULL AND %2$s
        UNION ALL (
            -- These stand in for the tables that the condition names.
            WITH card_labels AS NOT MATERIALIZED (SELECT board_id, card_id, label_id FROM departures, unnest(label_ids) AS label_id),
                 card_assignees AS NOT MATERIALIZED (SELECT board_id, card_id, user_id FROM departures, unnest(assignee_ids) AS user_id)
            SELECT m.card_id, m.column_id, false
            FROM flow_left d JOIN exits m USING (board_id, card_id),
                 jsonb_populate_record(NULL::cards, jsonb_build_object('old_assignees', d.old_assignees, 'blocked', false, 'open_blockers', 0)) c
            WHERE d.board_id = $1 AND %2$s
        )$query$,
        card_filter(_board_id, _user_id, _filter), card_filter(_board_id, _user_id, _filter || '{"archived_too": true}')
    ) USING _board_id, ARRAY(SELECT id FROM columns WHERE board_id = _board_id);
END $$;
