CREATE OR REPLACE VIEW report_value_periods WITH (security_barrier) AS
SELECT o.board_id, o.card_id, p.field::text AS field, p.value::text AS value, p.id::bigint AS value_id,
       lower(p.during)::timestamptz AS began_at, upper(p.during)::timestamptz AS ended_at
FROM flow_outcomes o
CROSS JOIN LATERAL (
    SELECT held.field || '' AS field, held.value, held.id, unnest(range_agg(held.during * tstzrange(e.arrived_at, e.left_at))) AS during
    FROM flow_extents e, (
        SELECT field, value, NULL::bigint AS id, during FROM flow_field_spans
        WHERE board_id = o.board_id AND card_id = o.card_id AND field IN ('priority', 'estimate', 'start_date', 'due_date') AND value IS NOT NULL
        UNION ALL
        SELECT field, name, id, during FROM flow_tags_held WHERE board_id = o.board_id AND card_id = o.card_id
    ) held
    WHERE e.board_id = o.board_id AND e.card_id = o.card_id
    GROUP BY held.field, held.value, held.id
    OFFSET 0
) p;

CREATE OR REPLACE VIEW analytics.value_periods AS
SELECT k.board_id, k.board_name, k.card_id, r.field, r.value, r.value_id, r.began_at, r.ended_at
FROM flow_card_keys k CROSS JOIN LATERAL (
    SELECT * FROM report_value_periods WHERE board_id = k.board_id AND card_id = k.card_id
      AND card_id + 0 = k.card_id -- or the planner would expect hundreds of rows for each card
    ORDER BY board_id
) r;

COMMENT ON VIEW analytics.value_periods IS 'A time in which a card had an assignee, a label, or one value of a field.';
COMMENT ON COLUMN analytics.value_periods.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.value_periods.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.value_periods.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.value_periods.field IS 'assignee_ids, label_ids, due_date, start_date, priority or estimate.';
COMMENT ON COLUMN analytics.value_periods.value IS 'The person''s or the label''s name, or the value as text.';
COMMENT ON COLUMN analytics.value_periods.value_id IS 'The user''s or the label''s id. Null for other fields, and for an imported name that matches none.';
COMMENT ON COLUMN analytics.value_periods.began_at IS 'When the card got it, or came to the board with it.';
COMMENT ON COLUMN analytics.value_periods.ended_at IS 'When the card lost it, or left the board. Null while it has it.';
