CREATE OR REPLACE VIEW report_field_values WITH (security_barrier) AS
SELECT o.board_id, o.card_id, v.field_id::bigint AS field_id, v.field_name::text AS field_name, v.type::text AS type,
       v.value::text AS value,
       (CASE v.type WHEN 'number' THEN v.value::numeric END)::numeric AS number_value,
       (CASE v.type WHEN 'date' THEN v.value::date END)::date AS date_value
FROM flow_titled o
CROSS JOIN LATERAL (
    SELECT f.id AS field_id, f.name || '' AS field_name, f.type::text AS type,
           CASE WHEN f.type IN ('select', 'multi_select')
                THEN (SELECT name::text FROM field_options WHERE field_id = f.id AND key = item AND removed_at IS NULL)
                ELSE item END AS value
    FROM cards c
    CROSS JOIN LATERAL (SELECT id, name, type FROM custom_fields WHERE board_id = c.board_id AND removed_at IS NULL OFFSET 0) f
    CROSS JOIN LATERAL jsonb_array_elements_text('[]'::jsonb || (c.field_values -> f.id::text)) AS item
    WHERE c.id = o.card_id AND o.here
    OFFSET 0
) v
WHERE v.value IS NOT NULL;

CREATE OR REPLACE VIEW analytics.field_values AS
SELECT k.board_id, k.board_name, k.card_id, r.field_id, r.field_name, r.type, r.value, r.number_value, r.date_value
FROM flow_card_keys k CROSS JOIN LATERAL (
    SELECT * FROM report_field_values WHERE board_id = k.board_id AND card_id = k.card_id
      AND card_id + 0 = k.card_id -- or the planner would expect hundreds of rows for each card
    ORDER BY board_id
) r;

COMMENT ON VIEW analytics.field_values IS 'A card''s value of a custom field today. Each chosen option has a row of its own.';
COMMENT ON COLUMN analytics.field_values.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.field_values.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.field_values.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.field_values.field_id IS 'The field.';
COMMENT ON COLUMN analytics.field_values.field_name IS 'The field''s name.';
COMMENT ON COLUMN analytics.field_values.type IS 'text, number, date, checkbox, select, multi_select or url.';
COMMENT ON COLUMN analytics.field_values.value IS 'The value as text, or the option''s name.';
COMMENT ON COLUMN analytics.field_values.number_value IS 'The value, for a number field.';
COMMENT ON COLUMN analytics.field_values.date_value IS 'The value, for a date field.';
