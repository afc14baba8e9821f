-- An event's changes as a board's members read them: columns by name, unless on another board, and a comment as it is now.
CREATE OR REPLACE FUNCTION activity_changes(_board_id bigint, _changes jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT coalesce(jsonb_agg(CASE
            WHEN c.field IN ('column', 'position', 'left', 'copy') THEN jsonb_build_object(
                'field', CASE c.field WHEN 'left' THEN 'column' ELSE c.field END,
                'from', (SELECT name FROM columns WHERE board_id = _board_id AND id = c.from_id),
                'to', (SELECT name FROM columns WHERE board_id = _board_id AND id = c.to_id))
            WHEN c.field = 'comment' THEN jsonb_build_object('field', c.field, 'to', (
                SELECT left(m.body, 1000) FROM comments m
                WHERE m.id = c.to_id AND (SELECT board_id FROM cards WHERE id = m.card_id) = _board_id))
            ELSE jsonb_build_object('field', history_field(c.field), 'from', c."from", 'to', c."to")
        END), '[]')
        FROM jsonb_to_recordset(_changes) AS c (field text, "from" text, "to" text, from_id bigint, to_id bigint)
        WHERE c.field <> 'deleted');
END $$;
