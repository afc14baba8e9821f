-- Archiving and restoring are both safe to repeat.
CREATE OR REPLACE FUNCTION archive_card(_actor bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _now timestamptz;
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'editor', _even_if_archived => true);
    UPDATE memberships SET left_at = greatest(clock_timestamp(), entered_at),
        above_id = card_above(column_id, position, card_id), below_id = card_below(column_id, position, card_id)
    WHERE card_id = _card_id AND left_at IS NULL
    RETURNING left_at INTO _now;
    IF FOUND THEN
        UPDATE cards SET archived_at = _now WHERE id = _card_id;
    END IF;
END $$;

-- The card returns to its old place, or to the end of the first column if its own is gone.
CREATE OR REPLACE FUNCTION restore_card(_actor bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id  bigint := authorize_card(_actor, _card_id, 'editor', _even_if_archived => true);
    _last      memberships;
    _column_id bigint;
BEGIN
    SELECT * INTO _last FROM memberships WHERE card_id = _card_id ORDER BY left_at DESC, id DESC LIMIT 1;
    IF _last.left_at IS NULL THEN
        RETURN;
    END IF;

    SELECT id INTO _column_id FROM columns
    WHERE board_id = _board_id AND archived_at IS NULL
    ORDER BY id <> _last.column_id, position, id LIMIT 1;
    IF NOT FOUND THEN
        RAISE 'The board has no column to restore the card to.' USING ERRCODE = 'LW004';
    ELSIF _column_id <> _last.column_id THEN
        _last.position := find_position(_column_id, _card_id, NULL, NULL);
    ELSE
        _last.position := find_old_position(_column_id, _card_id, _last.position, _last.above_id, _last.below_id);
    END IF;

    INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, moved_by)
    VALUES (_board_id, _column_id, _card_id, _last.position, greatest(clock_timestamp(), _last.left_at), _actor);
    UPDATE cards SET archived_at = NULL WHERE id = _card_id;
END $$;

CREATE OR REPLACE FUNCTION delete_card(_actor bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'owner', _even_if_archived => true);
    DELETE FROM cards WHERE id = _card_id AND archived_at IS NOT NULL;
    IF NOT FOUND THEN
        RAISE 'Archive the card before deleting it.' USING ERRCODE = 'LW005';
    END IF;
END $$;
