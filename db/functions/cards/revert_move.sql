-- Carries out what reverse_move wrote. That has been through the caller's hands, so each part is
-- authorized like any other write.
CREATE OR REPLACE FUNCTION revert_move(_actor bigint, _card_id bigint, _column_id bigint, _revert jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _from_board bigint := authorize_card(_actor, _card_id, 'editor', _even_if_archived => true);
    _board_id   bigint := _from_board;
    _place      jsonb := _revert -> 'place';
    _number     bigint := _place ->> 'number';
BEGIN
    PERFORM refuse_if_changed_since(_actor, _card_id, _revert);

    IF _revert ? 'value' THEN
        PERFORM restore_lane_value(_actor, _card_id, _revert #>> '{value,kind}', _revert #> '{value,from}', _revert #> '{value,to}');
    END IF;
    IF _place IS NOT NULL THEN
        _board_id := authorize_column(_actor, _column_id, 'editor');
        PERFORM move_card(_actor, _card_id, _column_id, _position => find_old_position(
            _column_id, _card_id, (_place ->> 'position')::bigint, (_place ->> 'above_id')::bigint, (_place ->> 'below_id')::bigint));
        PERFORM note_undone_move(_card_id, (_place ->> 'membership_id')::bigint);
    END IF;
    IF _board_id <> _from_board THEN
        -- Only a number that was this card's, so that no key comes to mean another.
        UPDATE cards SET number = _number
        WHERE id = _card_id AND NOT EXISTS (SELECT FROM cards WHERE board_id = _board_id AND number = _number)
          AND EXISTS (SELECT FROM former_numbers WHERE board_id = _board_id AND number = _number AND card_id = _card_id);
    END IF;

    -- What has left the board since is passed over.
    IF _revert ?| '{add_label_ids, remove_label_ids, add_assignee_ids, remove_assignee_ids}' THEN
        PERFORM tag_cards(_actor, ARRAY[_card_id],
            ARRAY(SELECT id FROM labels WHERE board_id = _board_id AND id = ANY (json_ids(_revert -> 'add_label_ids'))),
            json_ids(_revert -> 'remove_label_ids'),
            ARRAY(SELECT user_id FROM members WHERE board_id = _board_id AND user_id = ANY (json_ids(_revert -> 'add_assignee_ids'))),
            json_ids(_revert -> 'remove_assignee_ids'));
    END IF;
    IF _revert ? 'add_note_ids' THEN
        INSERT INTO card_notes (board_id, card_id, note_id)
        SELECT _board_id, _card_id, id FROM notes WHERE board_id = _board_id AND id = ANY (json_ids(_revert -> 'add_note_ids'))
        ON CONFLICT DO NOTHING;
    END IF;
    IF _revert ? 'field_values' THEN
        UPDATE cards SET field_values = field_values || (_revert -> 'field_values') WHERE id = _card_id;
    END IF;
    IF _revert ? 'parent' THEN
        PERFORM restore_parent(_actor, _card_id, (_revert #>> '{parent,to}')::bigint, _revert #> '{parent,shares}');
    END IF;
END $$;

-- The actor's own later moves do not count once the card is back, or no two steps could be undone in a row.
CREATE OR REPLACE FUNCTION refuse_if_changed_since(_actor bigint, _card_id bigint, _revert jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card  record;
    _place jsonb := _revert -> 'place';
BEGIN
    SELECT card_key(board_id, number) AS key, parent_id, archived_at INTO _card FROM cards WHERE id = _card_id;
    IF _card.archived_at IS NOT NULL THEN
        RAISE '% has been archived since.', _card.key USING ERRCODE = 'LW016';
    ELSIF _place IS NOT NULL AND EXISTS (
        SELECT FROM memberships
        WHERE card_id = _card_id AND (
            left_at IS NULL AND column_id <> (_place ->> 'from_column_id')::bigint
            OR id > (_place ->> 'membership_id')::bigint AND moved_by IS DISTINCT FROM _actor)
    ) OR _place ? 'change_id' AND EXISTS (
        SELECT FROM changes
        WHERE card_id = _card_id AND id + 0 > (_place ->> 'change_id')::bigint -- + 0 keeps to the card's index
          AND field = 'position' AND actor_id IS DISTINCT FROM _actor
    ) THEN
        RAISE '% has been moved since.', _card.key USING ERRCODE = 'LW016';
    ELSIF _revert ? 'parent' AND _card.parent_id IS DISTINCT FROM (_revert #>> '{parent,from}')::bigint THEN
        RAISE 'The parent of % has been changed since.', _card.key USING ERRCODE = 'LW016';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION json_ids(_ids jsonb) RETURNS bigint[] LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY(SELECT jsonb_array_elements_text(_ids)::bigint)
$$;
