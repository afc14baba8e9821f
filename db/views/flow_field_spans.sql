-- The value that a card's field had, from each change to the next. The first span has no beginning, and the last
-- no end. A board learns nothing of a card after it has left. Look them up by board_id and card_id.
CREATE OR REPLACE VIEW flow_field_spans AS
SELECT e.board_id, e.card_id, s.field::text AS field, s.during::tstzrange AS during, s.value::text AS value
FROM flow_extents e
CROSS JOIN LATERAL (
    -- Each change ends a span, and one more row for each field ends the last.
    SELECT field, tstzrange(lag(at) OVER onward, at) AS during,
           CASE WHEN at IS NULL AND e.left_at IS NOT NULL THEN lag(new_value) OVER onward ELSE old_value END AS value
    FROM (
        SELECT field, old_value, new_value, at, id FROM changes
        WHERE card_id = e.card_id AND at <= coalesce(e.left_at, 'infinity')
          AND field IN ('blocked', 'blocked_reason', 'open_blockers', 'priority', 'estimate', 'start_date', 'due_date')
        UNION ALL
        SELECT today.field, today.value, NULL, NULL, NULL
        FROM (SELECT e.card_id AS id) wanted LEFT JOIN cards c ON c.id = wanted.id
        CROSS JOIN LATERAL (VALUES
            ('blocked', c.blocked::text), ('blocked_reason', nullif(c.blocked_reason, '')), ('open_blockers', c.open_blockers::text),
            ('priority', c.priority::text), ('estimate', trim_scale(c.estimate)::text),
            ('start_date', to_char(c.start_date, 'YYYY-MM-DD')), ('due_date', to_char(c.due_date, 'YYYY-MM-DD'))
        ) AS today (field, value)
    ) ends
    WINDOW onward AS (PARTITION BY field ORDER BY at, id)
) s;
