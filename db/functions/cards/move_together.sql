-- Makes several people's moves, each of another card, as move_card would one after another. The simple ones take three
-- statements in all, so the caller must have locked the boards. Returns null, or for each move null or its refusal.
-- An anchor's side is 'before', 'after', or '' if there is none.
CREATE OR REPLACE FUNCTION move_together(_actors bigint[], _card_ids bigint[], _column_ids bigint[], _sides text[], _anchor_ids bigint[])
RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    _command  bigint := current_command();
    _simple   record;
    _refusals jsonb[];
    _detail   text;
BEGIN
    SELECT count(*), array_agg(actor) AS actors, array_agg(card_id) AS card_ids, array_agg(column_id) AS column_ids, array_agg(position) AS positions
    INTO _simple
    FROM simple_moves(_actors, _card_ids, _column_ids, _sides, _anchor_ids);
    IF _simple.count > 0 THEN
        PERFORM begin_together(_simple.card_ids, _simple.actors),
                make_simple_moves(_simple.actors, _simple.card_ids, _simple.column_ids, _simple.positions), end_together();
        _command := _command + _simple.count;
    END IF;

    FOR _i IN 1..cardinality(_card_ids) LOOP
        CONTINUE WHEN _card_ids[_i] = ANY (_simple.card_ids);
        _command := set_config('laneway.command', _command::text, true)::bigint + 1;
        BEGIN
            PERFORM move_card(_actors[_i], _card_ids[_i], _column_ids[_i],
                CASE _sides[_i] WHEN 'before' THEN _anchor_ids[_i] END, CASE _sides[_i] WHEN 'after' THEN _anchor_ids[_i] END);
        EXCEPTION WHEN SQLSTATE 'LW000' THEN -- which stands for all of our rules
            GET STACKED DIAGNOSTICS _detail = PG_EXCEPTION_DETAIL;
            _refusals := coalesce(_refusals, array_fill(NULL::jsonb, ARRAY[cardinality(_card_ids)]));
            _refusals[_i] := jsonb_build_object('code', SQLSTATE, 'message', SQLERRM, 'detail', _detail);
        END;
    END LOOP;
    RETURN to_jsonb(_refusals);
END $$;
