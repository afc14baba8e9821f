-- Links a new board's cards, which the caller has kept free of cycles and within the limit. Where a card's history
-- disagrees with its count, as when its blocker was on another board, the import is when that changed.
CREATE OR REPLACE FUNCTION import_links(_board_id bigint, _card_ids bigint[], _kinds text[], _other_ids bigint[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO card_links (card_id, kind, other_id, blocking)
    SELECT card_id, kind::link_kind, other_id, kind = 'blocked_by' AND card_is_open(other_id)
    FROM unnest(_card_ids, _kinds, _other_ids) AS l (card_id, kind, other_id);
    PERFORM count_open_blockers(ARRAY(SELECT DISTINCT unnest(_card_ids)));

    INSERT INTO changes (board_id, command, card_id, field, old_value, new_value)
    SELECT _board_id, extract(epoch FROM clock_timestamp()) * 1000000, card_id, 'open_blockers', coalesce(recorded, '0'), coalesce(counted, '0')
    FROM (SELECT id AS card_id, open_blockers::text AS counted FROM cards WHERE board_id = _board_id AND open_blockers > 0) blocked
    FULL JOIN (
        SELECT DISTINCT ON (card_id) card_id, new_value AS recorded FROM changes
        WHERE board_id = _board_id AND field = 'open_blockers' ORDER BY card_id, at DESC, id DESC
    ) history USING (card_id)
    WHERE (counted IS NULL) <> (coalesce(recorded, '0') = '0');
END $$;
