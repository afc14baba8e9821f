-- Assigns the actor the top card that has no assignee and is not blocked, and returns it, or null.
-- The caller holds the board's lock, or is serializable, so two people never get the same card.
CREATE OR REPLACE FUNCTION assign_next_card(_actor bigint, _board_id bigint, _from_column_id bigint, _label_ids bigint[], _to_column_id bigint)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _filter    constant jsonb := jsonb_strip_nulls(jsonb_build_object(
        'assignee', ARRAY['none'], 'blocked', 'false', 'label', nullif(_label_ids, '{}')::text[]));
    _column_id bigint;
    _card_id   bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    IF NOT array_remove(ARRAY[_from_column_id, _to_column_id], NULL) <@ open_column_ids(_board_id) THEN
        RAISE 'The column is not on this board, or is archived.' USING ERRCODE = 'LW001';
    END IF;

    -- Work is pulled from the right: Ready comes before Backlog.
    FOR _column_id IN
        SELECT id FROM columns WHERE board_id = _board_id AND archived_at IS NULL AND coalesce(id = _from_column_id, kind = 'todo')
        ORDER BY position DESC, id DESC
    LOOP
        _card_id := (page_card_ids(_board_id, _column_id, _actor, _filter, 'manual', NULL, NULL, 1))[1];
        CONTINUE WHEN _card_id IS NULL;
        PERFORM tag_cards(_actor, ARRAY[_card_id], NULL, NULL, ARRAY[_actor], NULL);
        IF _to_column_id <> _column_id THEN
            PERFORM move_card(_actor, _card_id, _to_column_id);
        END IF;
        RETURN _card_id;
    END LOOP;
    RETURN NULL;
END $$;
