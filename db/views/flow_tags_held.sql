-- When a card had each label and assignee. A span has no beginning if the record lacks it. Look them up by board_id and card_id.
CREATE OR REPLACE VIEW flow_tags_held AS
SELECT e.board_id, e.card_id, s.field::text AS field, s.tag_id::bigint AS id, s.during::tstzrange AS during,
       coalesce(CASE s.field WHEN 'label_ids' THEN (SELECT name::text FROM labels WHERE id = s.tag_id)
                             ELSE (SELECT name FROM users WHERE id = s.tag_id) END, s.name)::text AS name
FROM flow_extents e
CROSS JOIN LATERAL (
    -- Each removal ends a span, and so does being there today.
    SELECT field, tag_id, name, CASE
        WHEN ends THEN tstzrange(lag(at) OVER onward, at)
        -- The card took this assignee to another board, and came back without.
        WHEN lead(ends) OVER onward IS NOT TRUE THEN (
            SELECT tstzrange(events.at, gone.at) FROM changes gone
            WHERE gone.card_id = e.card_id AND gone.board_id = e.board_id AND gone.field = 'left' AND gone.at >= events.at ORDER BY gone.at LIMIT 1)
    END AS during
    FROM (
        SELECT c.field, coalesce(c.old_value, c.new_value) AS name, c.new_value IS NULL AND c.new_id IS NULL AS ends, c.at, c.id AS seq,
               -- Imported rows, and those of the first version, have only a name.
               coalesce(c.old_id, c.new_id, CASE c.field
                   WHEN 'label_ids' THEN (SELECT min(id) FROM labels WHERE board_id = e.board_id AND name = coalesce(c.old_value, c.new_value))
                   ELSE (SELECT min(user_id) FROM members m
                         WHERE board_id = e.board_id AND (SELECT name FROM users WHERE id = m.user_id) = coalesce(c.old_value, c.new_value))
               END) AS tag_id
        FROM changes c
        WHERE c.card_id = e.card_id AND c.board_id = e.board_id AND c.field IN ('label_ids', 'assignee_ids')
          AND (c.old_id = c.new_id) IS NOT TRUE -- an assignee who came along from another board
          AND c.at <= coalesce(e.left_at, 'infinity')
        UNION ALL
        SELECT field, name, true, NULL, NULL, id FROM flow_tags WHERE board_id = e.board_id AND card_id = e.card_id AND name IS NOT NULL
    ) events
    WINDOW onward AS (PARTITION BY field, coalesce(tag_id::text, name), tag_id ORDER BY at, seq)
) s
WHERE s.during IS NOT NULL;
