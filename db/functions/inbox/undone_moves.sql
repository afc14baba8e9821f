-- A move that is undone within a minute is no news, except to those who have already seen or been mailed it.

-- Called once the card is back. Undoing a reordering, or a move to another board, notes nothing.
CREATE OR REPLACE FUNCTION note_undone_move(_card_id bigint, _membership_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO undone_moves (card_id, moved_at, undone_at)
    SELECT _card_id, moved.entered_at, back.entered_at FROM memberships moved, memberships back
    WHERE moved.id = _membership_id AND moved.card_id = _card_id AND back.card_id = _card_id AND back.left_at IS NULL
      AND back.id > moved.id AND back.board_id = moved.board_id AND back.column_id = previous_column(moved)
      AND back.entered_at < moved.entered_at + interval '1 minute'
      -- Another undoing is not taken back, since it may have cancelled out already.
      AND NOT EXISTS (SELECT FROM undone_moves WHERE card_id = _card_id AND undone_at = moved.entered_at);
END $$;

-- For a move that was told before it was undone: deletes the items that nobody has seen, and leaves out those of its undoing.
CREATE OR REPLACE FUNCTION withdraw_undone_moves(_items new_inbox_item[]) RETURNS new_inbox_item[] LANGUAGE plpgsql AS $$
DECLARE
    _undone undone_moves[] := ARRAY(
        SELECT u FROM undone_moves u WHERE card_id = ANY (ARRAY(SELECT DISTINCT card_id FROM unnest(_items) WHERE kind = 'moved')));
BEGIN
    IF cardinality(_undone) > 0 THEN
        WITH withdrawn AS (
            DELETE FROM inbox_items old USING unnest(_items) i, unnest(_undone) u
            WHERE i.kind = 'moved' AND NOT i.repeated AND (i.card_id, i.at) = (u.card_id, u.undone_at)
              AND (old.user_id, old.card_id, old.kind, old.created_at) = (i.user_id, i.card_id, 'moved', u.moved_at)
              AND old.read_at IS NULL AND old.mailed_at IS NULL AND NOT old.repeated
            RETURNING old.user_id, old.card_id
        )
        SELECT ARRAY(
            SELECT i FROM unnest(_items) i
            WHERE NOT EXISTS (SELECT FROM withdrawn w WHERE (w.user_id, w.card_id, 'moved') = (i.user_id, i.card_id, i.kind)))
        INTO _items;
    END IF;
    RETURN _items;
END $$;
