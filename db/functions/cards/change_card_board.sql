-- The card takes a new number and leaves its notes. It keeps the labels, assignees and custom fields that the other board has too.
CREATE OR REPLACE FUNCTION change_card_board(_card_id bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _label_ids bigint[] := ARRAY(SELECT matching_label(label_id, _board_id) FROM card_labels WHERE card_id = _card_id);
BEGIN
    PERFORM record_departure(_card_id);
    DELETE FROM departures WHERE board_id = _board_id AND card_id = _card_id;

    DELETE FROM card_labels WHERE card_id = _card_id;
    DELETE FROM card_notes WHERE card_id = _card_id;
    DELETE FROM card_assignees a
    WHERE a.card_id = _card_id AND NOT EXISTS (SELECT FROM members WHERE board_id = _board_id AND user_id = a.user_id);

    -- One statement, so that the assignees' keys are checked with the card already moved.
    WITH assignees AS (UPDATE card_assignees SET board_id = _board_id WHERE card_id = _card_id)
    UPDATE cards SET board_id = _board_id, number = next_card_number(_board_id), field_values = carried_values(field_values, board_id, _board_id)
    WHERE id = _card_id;
    INSERT INTO card_labels (board_id, card_id, label_id) SELECT _board_id, _card_id, id FROM unnest(_label_ids) AS id WHERE id IS NOT NULL;
END $$;

-- The board's label of the same name, in any case, if it has one.
CREATE OR REPLACE FUNCTION matching_label(_label_id bigint, _board_id bigint) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT id FROM labels
    WHERE board_id = _board_id AND lower(name COLLATE "und-x-icu") = (SELECT lower(name COLLATE "und-x-icu") FROM labels WHERE id = _label_id)
$$;

CREATE OR REPLACE FUNCTION record_departure(_card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card cards := (SELECT c FROM cards c WHERE id = _card_id);
BEGIN
    DELETE FROM departures WHERE board_id = _card.board_id AND card_id = _card_id; -- left by a return that was typed in psql
    INSERT INTO departures (board_id, card_id, created_at, created_at_estimated, old_assignees, label_ids, assignee_ids)
    VALUES (_card.board_id, _card_id, _card.created_at, _card.created_at_estimated, _card.old_assignees,
            ARRAY(SELECT label_id FROM card_labels WHERE card_id = _card_id ORDER BY 1),
            ARRAY(SELECT user_id FROM card_assignees WHERE card_id = _card_id ORDER BY 1));

    -- Only owners may delete, and a move to a board of one's own would otherwise be a way around that.
    IF NOT is_active_owner(current_actor(), _card.board_id) THEN
        PERFORM keep_taken_card(_card);
    END IF;
END $$;

-- What change_card_board would drop, by kind and name.
CREATE OR REPLACE FUNCTION losses_of_move(_actor bigint, _card_id bigint, _board_id bigint)
RETURNS TABLE (kind text, name text) LANGUAGE plpgsql AS $$
BEGIN
    IF authorize_card(_actor, _card_id, 'editor') = authorize(_actor, _board_id, 'editor') THEN
        RETURN;
    END IF;
    RETURN QUERY
    SELECT 'label', l.name::text FROM card_labels t JOIN labels l ON l.id = t.label_id
    WHERE t.card_id = _card_id AND matching_label(l.id, _board_id) IS NULL
    UNION ALL
    SELECT 'assignee', u.name FROM card_assignees t JOIN users u ON u.id = t.user_id
    WHERE t.card_id = _card_id AND NOT EXISTS (SELECT FROM members WHERE board_id = _board_id AND user_id = u.id)
    UNION ALL
    SELECT 'field', m.field_name || ': ' || string_agg(m.item, ', ')
    FROM cards c, match_values(c.field_values, c.board_id, _board_id) m WHERE c.id = _card_id AND m.to_field_id IS NULL GROUP BY m.field_name
    UNION ALL
    SELECT 'note', n.title FROM card_notes t JOIN notes n ON n.id = t.note_id WHERE t.card_id = _card_id
    UNION ALL
    SELECT 'issue', t.repository || '#' || l.issue_number
    FROM cards c JOIN trackers t ON t.board_id = c.board_id
    JOIN issue_links l ON (l.card_id, l.host, l.repository_id, l.board_id) = (c.id, t.host, t.repository_id, t.board_id)
    WHERE c.id = _card_id AND l.issue_number IS NOT NULL AND t.sync_issues
      AND NOT EXISTS (SELECT FROM trackers WHERE (board_id, host, repository_id) = (_board_id, t.host, t.repository_id) AND sync_issues)
    ORDER BY 1, 2;
END $$;
