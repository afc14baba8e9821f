-- The value that a card's field had, from each change to the next. The first span has no beginning.
-- This view, flow_held, flow_holds and flow_work are for looking up one card that the reader may see.
CREATE OR REPLACE VIEW flow_field_spans AS
SELECT card_id, field, tstzrange(at, lead(at) OVER onward)::tstzrange AS during,
       (CASE WHEN at IS NULL THEN lead(old_value, 1, new_value) OVER onward ELSE new_value END)::text AS value
FROM (
    SELECT card_id, field, old_value, new_value, at, id FROM changes
    WHERE field IN ('blocked', 'blocked_reason', 'open_blockers', 'due_date')
    UNION ALL
    SELECT c.id, today.field, NULL, today.value, NULL, NULL
    FROM cards c CROSS JOIN LATERAL (VALUES
        ('blocked', c.blocked::text), ('blocked_reason', nullif(c.blocked_reason, '')),
        ('open_blockers', c.open_blockers::text), ('due_date', to_char(c.due_date, 'YYYY-MM-DD'))
    ) AS today (field, value)
) known
WINDOW onward AS (PARTITION BY card_id, field ORDER BY at NULLS FIRST, id);
