-- With _undoable, returns the Moves that take these back, in the order to make them.
CREATE OR REPLACE FUNCTION apply_moves(_actor bigint, _moves jsonb, _undoable boolean) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
    IF NOT _undoable AND jsonb_array_length(_moves) > 1 AND move_all_at_once(_actor, _moves) THEN
        RETURN NULL;
    END IF;
    RETURN (
        SELECT jsonb_agg(reverse ORDER BY n DESC) FROM (
            SELECT n, apply_move(_actor, move, _undoable) AS reverse FROM jsonb_array_elements(_moves) WITH ORDINALITY AS asked (move, n) ORDER BY n
        ) applied);
END $$;

-- Makes one move, given as the API's Move: to a column, to a swimlane, both, or back.
-- With _undoable, returns the Move that takes it back.
CREATE OR REPLACE FUNCTION apply_move(_actor bigint, _move jsonb, _undoable boolean) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    _card_id   bigint := _move ->> 'card_id';
    _column_id bigint := _move ->> 'column_id';
    _before    jsonb := CASE WHEN _undoable THEN card_before_move(_card_id) END;
    _kind      text := coalesce(_move #>> '{lane,kind}', _move #>> '{revert,value,kind}');
    _old_value jsonb := lane_value(_card_id, _kind);
    _reverse   jsonb;
BEGIN
    IF _move ? 'revert' THEN
        PERFORM revert_move(_actor, _card_id, _column_id, _move -> 'revert');
    ELSIF _column_id IS NOT NULL THEN
        PERFORM move_card(_actor, _card_id, _column_id, (_move ->> 'before_id')::bigint, (_move ->> 'after_id')::bigint);
    END IF;
    IF _move ? 'lane' THEN
        _old_value := lane_value(_card_id, _kind); -- a move to another board may have changed it
        PERFORM change_lane(_actor, _card_id, _move -> 'lane');
    END IF;
    IF NOT _undoable THEN
        RETURN NULL;
    END IF;

    _reverse := reverse_move(_actor, _card_id, _before, _column_id IS NOT NULL);
    RETURN CASE WHEN lane_value(_card_id, _kind) IS NOT DISTINCT FROM _old_value THEN _reverse ELSE jsonb_set(_reverse, '{revert,value}',
        jsonb_strip_nulls(jsonb_build_object('kind', _kind, 'from', lane_value(_card_id, _kind), 'to', _old_value))) END;
END $$;
