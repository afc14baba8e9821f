-- Each of a card's values, or each option chosen, with the field on the other board that can take it: one
-- of the same type and name, in any case, with an option of that name. to_field_id is null for what is lost.
CREATE OR REPLACE FUNCTION match_values(_values jsonb, _from_board bigint, _to_board bigint)
RETURNS TABLE (field_id bigint, field_name text, type field_type, value jsonb, item text, to_field_id bigint) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT f.id, f.name::text, f.type, v.value, chosen, (
        SELECT twin.id FROM custom_fields twin
        WHERE twin.board_id = _to_board AND twin.removed_at IS NULL AND twin.type = f.type
          AND lower(twin.name COLLATE "und-x-icu") = lower(f.name COLLATE "und-x-icu")
          AND (f.type NOT IN ('select', 'multi_select') OR option_key(twin.id, chosen) IS NOT NULL))
    FROM jsonb_each(shown_on_board(_values, _from_board)) v
    JOIN custom_fields f ON f.id = v.key::bigint
    CROSS JOIN options_in(v.value) AS chosen;
END $$;

-- The values that a card has once it is on the other board.
CREATE OR REPLACE FUNCTION carried_values(_values jsonb, _from_board bigint, _to_board bigint) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT coalesce(jsonb_object_agg(twin.id, stored_value(twin, kept.value, NULL)), '{}')
        FROM (
            SELECT to_field_id, CASE type WHEN 'multi_select' THEN jsonb_agg(item) ELSE value END AS value
            FROM match_values(_values, _from_board, _to_board) GROUP BY to_field_id, type, value
        ) kept
        JOIN custom_fields twin ON twin.id = kept.to_field_id);
END $$;

-- The stored values that did not arrive whole, for an undo to put back. Null if there are none.
CREATE OR REPLACE FUNCTION values_left_behind(_values jsonb, _from_board bigint, _to_board bigint) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT jsonb_object_agg(field_id, _values -> field_id::text) FROM match_values(_values, _from_board, _to_board) WHERE to_field_id IS NULL);
END $$;
