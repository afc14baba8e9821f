-- Makes one move, given as the API's Move: to a column, to a swimlane, both, or back.
-- With _undoable, returns the Move that takes it back.
CREATE OR REPLACE FUNCTION apply_move(_actor bigint, _move jsonb, _undoable boolean) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    _card_id   bigint := _move ->> 'card_id';
    _column_id bigint := _move ->> 'column_id';
    _before    jsonb := CASE WHEN _undoable THEN card_before_move(_card_id) END;
BEGIN
    IF _move ? 'revert' THEN
        PERFORM revert_move(_actor, _card_id, _column_id, _move -> 'revert');
    ELSIF _column_id IS NOT NULL THEN
        PERFORM move_card(_actor, _card_id, _column_id, (_move ->> 'before_id')::bigint, (_move ->> 'after_id')::bigint);
    END IF;
    IF _move ? 'lane' THEN
        PERFORM change_lane(_actor, _card_id, _move #>> '{lane,kind}', (_move #>> '{lane,from}')::bigint, (_move #>> '{lane,to}')::bigint);
    END IF;
    RETURN CASE WHEN _undoable THEN reverse_move(_actor, _card_id, _before, _column_id IS NOT NULL) END;
END $$;

CREATE OR REPLACE FUNCTION change_lane(_actor bigint, _card_id bigint, _kind text, _from bigint, _to bigint)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _add    bigint[] := array_remove(ARRAY[_to], NULL);
    _remove bigint[] := array_remove(ARRAY[_from], NULL);
BEGIN
    CASE _kind
        WHEN 'label' THEN PERFORM tag_cards(_actor, ARRAY[_card_id], _add, _remove, NULL, NULL);
        WHEN 'assignee' THEN PERFORM tag_cards(_actor, ARRAY[_card_id], NULL, NULL, _add, _remove);
        WHEN 'parent' THEN PERFORM set_parent(_actor, _card_id, _to);
    END CASE;
END $$;
