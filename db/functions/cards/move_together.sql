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
        PERFORM make_simple_moves(_simple.actors, _simple.card_ids, _simple.column_ids, _simple.positions);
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

-- Those of the moves that surely succeed, in any order, and change no card but for a parent's progress.
CREATE OR REPLACE FUNCTION simple_moves(_actors bigint[], _card_ids bigint[], _column_ids bigint[], _sides text[], _anchor_ids bigint[])
RETURNS TABLE (actor bigint, card_id bigint, column_id bigint, "position" bigint) LANGUAGE sql STABLE AS $$
    SELECT actor, card_id, column_id, position FROM (
        SELECT asked.actor, asked.card_id, asked.column_id, gap.position,
               row_number() OVER (PARTITION BY asked.column_id, gap.lower_id) AS place_in_gap,
               (SELECT counted - done FROM rollups WHERE card_id = card.parent_id) - count(*) OVER (PARTITION BY card.parent_id) AS other_open_siblings
        FROM unnest(_actors, _card_ids, _column_ids, _sides, _anchor_ids) AS asked (actor, card_id, column_id, side, anchor_id)
        CROSS JOIN LATERAL (SELECT * FROM changeable_card(asked.actor, asked.card_id, 'editor') OFFSET 0) card
        CROSS JOIN LATERAL (
            SELECT * FROM find_gap(asked.column_id, asked.card_id, CASE side WHEN 'before' THEN anchor_id END, CASE side WHEN 'after' THEN anchor_id END) OFFSET 0
        ) gap
        WHERE gap.position IS NOT NULL AND NOT array_remove(ARRAY[gap.lower_id, gap.upper_id], asked.card_id) && _card_ids
          AND (SELECT board_id = card.board_id AND archived_at IS NULL
                      AND (wip_mode <> 'hard' OR wip_limit IS NULL OR column_count(id) + cardinality(array_positions(_column_ids, id)) <= wip_limit)
               FROM columns WHERE id = asked.column_id)
          AND (SELECT true FROM card_links WHERE other_id = asked.card_id AND kind = 'blocked_by' LIMIT 1) IS NULL
    ) candidates
    WHERE place_in_gap = 1 AND (other_open_siblings > 0) IS NOT FALSE -- or the record must say who finished the last
$$;

CREATE OR REPLACE FUNCTION make_simple_moves(_actors bigint[], _card_ids bigint[], _column_ids bigint[], _positions bigint[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _left memberships[];
BEGIN
    PERFORM begin_together(_card_ids, _actors);
    WITH changed AS (
        UPDATE memberships m SET
            position = CASE WHEN m.column_id = asked.column_id THEN asked.position ELSE m.position END,
            left_at  = CASE WHEN m.column_id <> asked.column_id THEN greatest(clock_timestamp(), entered_at) END
        FROM unnest(_card_ids, _column_ids, _positions) AS asked (card_id, column_id, position), live_membership(asked.card_id) live
        WHERE m.ctid = live.row_id AND (m.column_id, m.position) <> (asked.column_id, asked.position)
        RETURNING m
    )
    SELECT array_agg(m) INTO _left FROM changed WHERE (m).left_at IS NOT NULL;

    INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, moved_by)
    SELECT board_id, _column_ids[n], card_id, _positions[n], left_at, _actors[n] FROM unnest(_left), array_position(_card_ids, card_id) AS n;
    PERFORM end_together();
END $$;
