-- Everything that a move can change about a card, for reverse_move to compare with.
CREATE OR REPLACE FUNCTION card_before_move(_card_id bigint) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT card_ties(c.id) || jsonb_build_object(
            'board_id', c.board_id, 'number', c.number, 'column_id', m.column_id, 'position', m.position,
            'above_id', card_above(m.column_id, m.position, c.id), 'below_id', card_below(m.column_id, m.position, c.id),
            'field_values', c.field_values, 'parent_id', c.parent_id, 'shares', CASE WHEN c.parent_id IS NOT NULL THEN pinned_shares(c.parent_id) END)
        FROM cards c JOIN memberships m ON m.card_id = c.id AND m.left_at IS NULL
        WHERE c.id = _card_id);
END $$;

CREATE OR REPLACE FUNCTION card_ties(_card_id bigint) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN jsonb_build_object(
        'labels', ARRAY(SELECT label_id FROM card_labels WHERE card_id = _card_id),
        'assignees', ARRAY(SELECT user_id FROM card_assignees WHERE card_id = _card_id),
        'notes', ARRAY(SELECT note_id FROM card_notes WHERE card_id = _card_id));
END $$;

-- The Move that takes the card from how it is now to how it was _before. It holds only what
-- differs, so that undoing leaves alone what others have changed. revert_move carries it out.
CREATE OR REPLACE FUNCTION reverse_move(_actor bigint, _card_id bigint, _before jsonb, _with_place boolean)
RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
    _now        record;
    _ties       jsonb := card_ties(_card_id);
    _old_parent bigint := _before ->> 'parent_id';
BEGIN
    SELECT c.board_id, c.parent_id, m.column_id, m.id AS membership_id INTO _now
    FROM cards c JOIN memberships m ON m.card_id = c.id AND m.left_at IS NULL
    WHERE c.id = _card_id;

    RETURN jsonb_strip_nulls(jsonb_build_object(
        'card_id', _card_id,
        'column_id', CASE WHEN _with_place THEN _before -> 'column_id' END,
        'revert', jsonb_build_object(
            'place', CASE WHEN _with_place THEN jsonb_build_object(
                'from_column_id', _now.column_id, 'membership_id', _now.membership_id,
                'change_id', CASE WHEN _now.column_id = (_before ->> 'column_id')::bigint THEN coalesce((
                    SELECT id FROM changes WHERE card_id = _card_id AND board_id = _now.board_id
                    ORDER BY rev DESC, command DESC, id DESC LIMIT 1), 0) END,
                'position', _before -> 'position', 'above_id', _before -> 'above_id', 'below_id', _before -> 'below_id',
                'number', CASE WHEN _now.board_id <> (_before ->> 'board_id')::bigint THEN _before -> 'number' END) END,
            'add_label_ids', ids_except(_before -> 'labels', _ties -> 'labels'),
            'remove_label_ids', ids_except(_ties -> 'labels', _before -> 'labels'),
            'add_assignee_ids', ids_except(_before -> 'assignees', _ties -> 'assignees'),
            'remove_assignee_ids', ids_except(_ties -> 'assignees', _before -> 'assignees'),
            'add_note_ids', ids_except(_before -> 'notes', _ties -> 'notes'),
            'field_values', CASE WHEN _now.board_id <> (_before ->> 'board_id')::bigint
                THEN values_left_behind(_before -> 'field_values', (_before ->> 'board_id')::bigint, _now.board_id) END,
            'parent', CASE WHEN _old_parent IS DISTINCT FROM _now.parent_id THEN jsonb_build_object(
                'from', _now.parent_id, 'to', _old_parent, 'shares', changed_shares(_actor, _old_parent, _before -> 'shares')) END)));
END $$;

-- Null if there are none.
CREATE OR REPLACE FUNCTION ids_except(_ids jsonb, _others jsonb) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    IF _others @> _ids THEN
        RETURN NULL;
    END IF;
    RETURN (SELECT jsonb_agg(id) FROM jsonb_array_elements(_ids) AS id WHERE NOT _others @> id);
END $$;
