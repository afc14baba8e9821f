-- A card as a revision of this board left it: as it is now, with every later change taken back.
-- Null once it has been deleted.
CREATE OR REPLACE FUNCTION card_as_of(_board_id bigint, _card_id bigint, _rev bigint) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
    _later changes[] := ARRAY(
        SELECT c FROM changes c WHERE card_id = _card_id AND board_id = _board_id AND rev >= _rev AND (rev > _rev OR field = 'left'));
    _visit  memberships;
    _card   jsonb;
    _was    jsonb;
    _labels bigint[];
    _people bigint[];
    _values jsonb;
BEGIN
    SELECT tracked_fields(c),
           ARRAY(SELECT label_id FROM card_labels WHERE card_id = c.id AND board_id + 0 = _board_id ORDER BY 1), -- + 0 keeps to the card's index
           ARRAY(SELECT user_id FROM card_assignees WHERE card_id = c.id ORDER BY 1),
           CASE c.board_id WHEN _board_id THEN shown_on_board(c.field_values, _board_id) ELSE '{}' END
    INTO _card, _labels, _people, _values
    FROM cards c WHERE id = _card_id;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    SELECT * INTO _visit FROM memberships
    WHERE board_id = _board_id AND card_id = _card_id AND rev + 0 <= _rev ORDER BY entered_at DESC, id DESC LIMIT 1;

    IF cardinality(_later) > 0 THEN
        -- It may have been edited on another board since. One card's rows are in order of id, on all boards.
        IF EXISTS (SELECT FROM unnest(_later) WHERE field = 'left') THEN
            _later := ARRAY(SELECT c FROM changes c WHERE card_id = _card_id AND id + 0 >= (SELECT min(id) FROM unnest(_later)));
        END IF;
        -- The record has null for an empty text.
        SELECT coalesce(jsonb_object_agg(field, coalesce(old_value, CASE field WHEN 'blocked_reason' THEN '' END)), '{}') INTO _was
        FROM (SELECT DISTINCT ON (field) field, old_value FROM unnest(_later) WHERE _card ? field ORDER BY field, id) earliest;
        -- Passing through the row type turns the record's texts back into numbers and dates.
        _card := tracked_fields(jsonb_populate_record(NULL::cards, _card || _was))
            || jsonb_build_object('archived', ((_card || _was) ->> 'archived')::boolean);
        _visit.position := coalesce((
            SELECT old_value::bigint FROM unnest(_later)
            WHERE field IN ('position', 'spacing') AND at <= coalesce(_visit.left_at, 'infinity') ORDER BY id LIMIT 1), _visit.position);
        _labels := ids_before(_labels, ARRAY(SELECT c FROM unnest(_later) c WHERE field = 'label_ids' AND board_id = _board_id));
        _people := ids_before(_people, ARRAY(SELECT c FROM unnest(_later) c WHERE field = 'assignee_ids'));
        SELECT jsonb_strip_nulls(_values || coalesce(jsonb_object_agg(new_id, old_value::jsonb), '{}')) INTO _values
        FROM (
            SELECT DISTINCT ON (new_id) new_id, old_value FROM unnest(_later)
            WHERE field LIKE 'field:%' AND board_id = _board_id AND new_id IS NOT NULL ORDER BY new_id, id
        ) earliest;
    END IF;

    RETURN (_card - 'archived') || jsonb_build_object(
        'id', _card_id, 'column_id', _visit.column_id, 'position', _visit.position, 'label_ids', _labels, 'assignee_ids', _people,
        'fields', nullif(_values, '{}'), 'archived_at', CASE WHEN _card -> 'archived' = 'true' THEN _visit.left_at END);
END $$;

-- A set of labels or assignees as it was before these changes to it. The first change to an id tells whether it was in the set.
CREATE OR REPLACE FUNCTION ids_before(_ids bigint[], _changes changes[]) RETURNS bigint[] LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN CASE WHEN cardinality(_changes) = 0 THEN _ids ELSE ARRAY(
        (SELECT unnest(_ids) EXCEPT SELECT coalesce(old_id, new_id) FROM unnest(_changes))
        UNION
        SELECT old_id FROM (
            SELECT DISTINCT ON (coalesce(old_id, new_id)) old_id FROM unnest(_changes) ORDER BY coalesce(old_id, new_id), id
        ) earliest WHERE old_id IS NOT NULL
        ORDER BY 1) END;
END $$;
