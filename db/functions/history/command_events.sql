-- What one command did to one card, as the events that webhooks and activity share. Several moves or
-- edits are one event. seq is the event's first row in card_events, and changes lists all its rows.
CREATE OR REPLACE FUNCTION command_events(_board_id bigint, _rev bigint, _command bigint, _card_id bigint)
RETURNS TABLE (seq bigint, type text, at timestamptz, actor_id bigint, actor_name text, changes jsonb)
LANGUAGE plpgsql STABLE ROWS 1 AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT min(seq), type, max(at), actor_id, actor_name,
           jsonb_agg(jsonb_build_object('field', field, 'from', old_value, 'to', new_value, 'from_id', old_id, 'to_id', new_id) ORDER BY at, seq)
    FROM (
        SELECT e.*,
               bool_or(type = 'card.created') OVER () AS created,
               bool_or(field = 'copy') OVER () AS copied,
               bool_or(field = 'left' OR field = 'column' AND (SELECT board_id FROM columns WHERE id = old_id) IS DISTINCT FROM _board_id)
                   OVER () AS came_or_went,
               bool_or(type = 'card.restored') OVER () AND count(*) FILTER (WHERE field = 'column') OVER () = 1 AS only_restored
        FROM card_events e
        WHERE board_id = _board_id AND rev = _rev AND command = _command AND card_id = _card_id
    ) e
    -- What comes with creating a card, changing its board or restoring it is no event of its own.
    WHERE CASE type
        WHEN 'card.updated' THEN NOT came_or_went
        WHEN 'card.moved' THEN field = 'left' OR NOT (created OR only_restored)
        WHEN 'card.restored' THEN NOT copied
        ELSE type IS NOT NULL
    END
    GROUP BY type, actor_id, actor_name, CASE WHEN type NOT IN ('card.moved', 'card.updated') THEN seq END
    ORDER BY min(at), min(seq);
END $$;
