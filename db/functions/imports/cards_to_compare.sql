-- All that a file can say of these cards, as they are now. Those that no earlier file is remembered for also
-- have their comments, and what has been changed of them here.
CREATE OR REPLACE FUNCTION cards_to_compare(_board_id bigint, _card_ids bigint[], _adopted_ids bigint[])
RETURNS SETOF jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT short_fields(c) || jsonb_build_object(
        'id', c.id, 'title', c.title, 'description', c.description, 'fields', c.field_values, 'parent_id', c.parent_id, 'names', c.old_assignees,
        'visit', to_jsonb(visit), 'known_until', greatest(c.archived_at, known_until(c, NULL)), 'known_before', known_until(c, visit.id),
        'label_ids', ARRAY(SELECT label_id FROM card_labels WHERE card_id = c.id),
        'assignee_ids', ARRAY(SELECT user_id FROM card_assignees WHERE card_id = c.id),
        'links', ARRAY(
            SELECT jsonb_build_object('kind', kind, 'other_id', other_id) FROM card_links WHERE card_id = c.id
            UNION ALL
            SELECT jsonb_build_object('kind', kind, 'other_id', card_id) FROM card_links WHERE other_id = c.id AND kind = 'related'),
        'files', ARRAY(SELECT jsonb_build_object('id', id, 'name', name, 'size', size) FROM attachments WHERE card_id = c.id),
        'comments', ARRAY(SELECT body FROM comments WHERE card_id = c.id AND c.id = ANY (_adopted_ids)),
        'changed', CASE WHEN c.id = ANY (_adopted_ids) THEN changed_since_import(_board_id, c.id) END)
    FROM cards c, LATERAL (SELECT * FROM memberships WHERE card_id = c.id ORDER BY left_at DESC, id DESC LIMIT 1) visit
    WHERE c.id = ANY (_card_ids) AND c.board_id + 0 = _board_id AND NOT card_is_deleted(c.id); -- + 0 keeps to the card's index
END $$;

-- The last time of a card's creation and moves that an import did not have to guess, or null.
CREATE OR REPLACE FUNCTION known_until(c cards, _except_visit_id bigint) RETURNS timestamptz LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN greatest(CASE WHEN NOT c.created_at_estimated THEN c.created_at END, (
        SELECT max(entered_at) FROM memberships m
        WHERE card_id = c.id AND id IS DISTINCT FROM _except_visit_id AND NOT entry_unknown AND NOT (
            (SELECT kind FROM columns WHERE id = m.column_id) = 'todo'
            AND (history_missing OR c.created_at_estimated AND date_trunc('milliseconds', entered_at) <= c.created_at))));
END $$;

-- Goes by time as well, since what happened before there was a record is revision 0 too.
CREATE OR REPLACE FUNCTION changed_since_import(_board_id bigint, _card_id bigint) RETURNS text[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(
        SELECT DISTINCT CASE field WHEN 'archived' THEN 'column' WHEN 'blocked_reason' THEN 'blocked' ELSE history_field(split_part(field, ':', 1)) END
        FROM card_events WHERE card_id = _card_id AND (rev > 0 OR at > (SELECT created_at FROM boards WHERE id = _board_id)))
$$;
