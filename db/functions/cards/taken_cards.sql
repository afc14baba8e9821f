CREATE OR REPLACE FUNCTION keep_taken_card(_card cards) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO taken_cards (
        board_id, card_id, taken_by, number, old_key, title, description, fields, field_values, created_by, parent_id, child_ids, note_ids
    ) VALUES (
        _card.board_id, _card.id, current_actor(), _card.number, _card.old_key, _card.title, _card.description,
        short_fields(_card), _card.field_values, _card.created_by, _card.parent_id,
        ARRAY(SELECT card_id FROM child_links WHERE parent_id = _card.id), ARRAY(SELECT note_id FROM card_notes WHERE card_id = _card.id)
    );
    INSERT INTO taken_comments (board_id, card_id, author_id, author_name, body, created_at, edited_at)
    SELECT _card.board_id, card_id, author_id, author_name, body, created_at, edited_at
    FROM comments WHERE card_id = _card.id ORDER BY created_at, id;
    PERFORM keep_taken_attachments(_card.board_id, _card.id);
END $$;

-- A page of them, latest first. The query is that of archived_card_ids.
CREATE OR REPLACE FUNCTION list_taken_cards(
    _actor bigint, _board_id bigint, _query text, _before_at timestamptz, _before_id bigint, _limit integer
) RETURNS SETOF taken_cards LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    RETURN QUERY EXECUTE format(
        'SELECT t.* FROM taken_cards t CROSS JOIN LATERAL (SELECT card_search_text(t.title, t.description) AS search_text) c
        WHERE t.board_id = $1 AND (t.taken_at, t.card_id) < ($2, $3) AND (%s OR t.number = $5)
        ORDER BY t.taken_at DESC, t.card_id DESC LIMIT $4', has_words_condition('c.search_text', _query)
    ) USING _board_id, coalesce(_before_at, 'infinity'), _before_id, _limit,
        coalesce(card_number_in(_query), (SELECT number FROM parse_card_key(_query) WHERE board_id = _board_id));
END $$;

CREATE OR REPLACE FUNCTION authorize_taken_card(_actor bigint, _board_id bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    IF NOT EXISTS (SELECT FROM taken_cards WHERE board_id = _board_id AND card_id = _card_id) THEN
        RAISE 'There is no copy of this card. It may have been restored or deleted, or the card has come back.' USING ERRCODE = 'LW001';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION delete_taken_card(_actor bigint, _board_id bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_taken_card(_actor, _board_id, _card_id);
    DELETE FROM taken_cards WHERE board_id = _board_id AND card_id = _card_id;
    PERFORM announce(_board_id, ARRAY[_card_id]);
END $$;

-- Makes a new card, and returns its id. The old key stays with the card that left.
-- It is put together as an archived one, which restore_card then places.
CREATE OR REPLACE FUNCTION restore_taken_card(_actor bigint, _board_id bigint, _card_id bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _taken     taken_cards;
    _departure departures;
    _copy_id   bigint;
BEGIN
    PERFORM authorize_taken_card(_actor, _board_id, _card_id);
    SELECT * INTO _taken FROM taken_cards WHERE board_id = _board_id AND card_id = _card_id;
    UPDATE departures SET replaced = true WHERE board_id = _board_id AND card_id = _card_id RETURNING * INTO _departure;

    INSERT INTO cards (
        board_id, number, old_key, title, description, field_values, old_assignees,
        created_at, created_at_estimated, archived_at, created_by, comment_count
    ) VALUES (
        _board_id, next_card_number(_board_id), _taken.old_key, _taken.title, _taken.description, _taken.field_values, _departure.old_assignees,
        _departure.created_at, _departure.created_at_estimated, _taken.taken_at, _taken.created_by,
        (SELECT count(*) FROM taken_comments WHERE board_id = _board_id AND card_id = _card_id)
    ) RETURNING id INTO _copy_id;

    -- As with an import, none of this is done just now, so nobody is told of it.
    PERFORM set_config('laneway.importing', 'on', true);
    INSERT INTO memberships (
        board_id, column_id, card_id, position, entered_at, left_at, moved_by, moved_by_name, history_missing, entry_unknown, command, updated_at)
    SELECT board_id, column_id, _copy_id, position, entered_at, left_at, moved_by, moved_by_name, history_missing, entry_unknown,
           extract(epoch FROM entered_at) * 1000000, updated_at
    FROM memberships WHERE board_id = _board_id AND card_id = _card_id ORDER BY entered_at, id;
    UPDATE attachments SET card_id = _copy_id, taken_card_id = NULL WHERE board_id = _board_id AND taken_card_id = _card_id;
    INSERT INTO comments (card_id, author_id, author_name, body, created_at, edited_at)
    SELECT _copy_id, author_id, author_name, body, created_at, edited_at
    FROM taken_comments WHERE board_id = _board_id AND card_id = _card_id ORDER BY id;
    INSERT INTO card_labels (board_id, card_id, label_id)
    SELECT board_id, _copy_id, id FROM labels WHERE board_id = _board_id AND id = ANY (_departure.label_ids);
    INSERT INTO card_assignees (board_id, card_id, user_id)
    SELECT board_id, _copy_id, user_id FROM members WHERE board_id = _board_id AND user_id = ANY (_departure.assignee_ids);
    INSERT INTO card_notes (board_id, card_id, note_id)
    SELECT board_id, _copy_id, id FROM notes WHERE board_id = _board_id AND id = ANY (_taken.note_ids);
    PERFORM write_card_fields(_copy_id, _taken.fields);
    PERFORM set_config('laneway.importing', 'off', true);

    PERFORM restore_card(_actor, _copy_id);
    PERFORM record_changes(ARRAY(
        SELECT new_change(board_id, card_id, 'copy', _new_id => column_id) FROM memberships WHERE card_id = _copy_id AND left_at IS NULL));
    PERFORM relink_copy(_taken, _copy_id);
    PERFORM delete_taken_card(_actor, _board_id, _card_id);
    RETURN _copy_id;
END $$;

-- Gives the copy the card's parent and children on this board, where the card itself no longer holds them.
CREATE OR REPLACE FUNCTION relink_copy(_taken taken_cards, _copy_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    -- Relatives that were taken too, and are restored later, then find the copy.
    UPDATE taken_cards SET parent_id = CASE parent_id WHEN _taken.card_id THEN _copy_id ELSE parent_id END,
                           child_ids = array_replace(child_ids, _taken.card_id, _copy_id)
    WHERE board_id = _taken.board_id AND card_id = ANY (_taken.child_ids || _taken.parent_id);
    BEGIN
        UPDATE cards SET parent_id = _copy_id WHERE id = ANY (_taken.child_ids) AND board_id = _taken.board_id AND parent_id IS NULL;
        UPDATE cards SET parent_id = _taken.parent_id
        WHERE id = _copy_id AND EXISTS (SELECT FROM cards WHERE id = _taken.parent_id AND board_id = _taken.board_id)
          AND NOT EXISTS (SELECT FROM child_links WHERE card_id = _taken.card_id AND parent_id = _taken.parent_id);
    EXCEPTION WHEN SQLSTATE 'LW011' OR SQLSTATE 'LW012' THEN
        NULL; -- the tree has changed, so that these links would make a cycle or be too deep; the copy stands alone
    END;
END $$;
