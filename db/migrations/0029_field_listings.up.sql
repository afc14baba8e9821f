DROP FUNCTION IF EXISTS ids_condition(bigint, text, text[]);
DROP FUNCTION due_condition(bigint, text);
DROP FUNCTION IF EXISTS count_lane_cards(bigint, bigint, jsonb, text);
DROP FUNCTION IF EXISTS change_lane(bigint, bigint, text, bigint, bigint);

CREATE INDEX cards_by_priority ON cards (board_id, priority, id) WHERE archived_at IS NULL;
CREATE INDEX cards_by_start_date ON cards (board_id, start_date, id) WHERE archived_at IS NULL;
CREATE INDEX cards_by_estimate ON cards (board_id, estimate, id) WHERE archived_at IS NULL;

-- How common a value is depends on its field.
CREATE STATISTICS field_entries_values (mcv) ON field_id, key, number FROM field_entries;

CREATE INDEX cards_blocked ON cards (board_id, id) WHERE (blocked OR open_blockers > 0) AND archived_at IS NULL;
