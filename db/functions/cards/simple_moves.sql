-- Those of the moves, each of another card, that surely succeed and change no card but for a parent's progress.
-- They come in the order given, with positions that sort as if they had been made in that order.
CREATE OR REPLACE FUNCTION simple_moves(_actors bigint[], _card_ids bigint[], _column_ids bigint[], _sides text[], _anchor_ids bigint[])
RETURNS TABLE (actor bigint, card_id bigint, column_id bigint, "position" bigint) LANGUAGE sql STABLE AS $$
    SELECT actor, card_id, column_id, position FROM (
        SELECT asked.n, asked.actor, asked.card_id, asked.column_id,
               CASE WHEN gap.own_position IS NULL THEN position_between(gap.lower_position, gap.upper_position, row_number() OVER same_gap, count(*) OVER same_gap)
                    WHEN count(*) OVER same_gap = 1 THEN gap.own_position END AS position,
               (SELECT counted - done FROM rollups WHERE card_id = card.parent_id) - count(*) OVER (PARTITION BY card.parent_id) AS other_open_siblings
        FROM unnest(_actors, _card_ids, _column_ids, _sides, _anchor_ids) WITH ORDINALITY AS asked (actor, card_id, column_id, side, anchor_id, n)
        CROSS JOIN LATERAL (SELECT * FROM changeable_card(asked.actor, asked.card_id, 'editor') OFFSET 0) card
        CROSS JOIN LATERAL (
            SELECT * FROM find_gap(asked.column_id, asked.card_id, CASE side WHEN 'before' THEN anchor_id END, CASE side WHEN 'after' THEN anchor_id END) OFFSET 0
        ) gap
        WHERE (side = '' OR anchor_id <> ALL (_card_ids))
          -- Within a column, a neighbour's move could leave the card already in place.
          AND (NOT array_remove(ARRAY[gap.lower_id, gap.upper_id], asked.card_id) && _card_ids
               OR (SELECT column_id FROM memberships WHERE card_id = asked.card_id AND left_at IS NULL) <> asked.column_id)
          AND (SELECT board_id = card.board_id AND archived_at IS NULL
                      AND (wip_mode <> 'hard' OR wip_limit IS NULL OR column_count(id) + cardinality(array_positions(_column_ids, id)) <= wip_limit)
               FROM columns WHERE id = asked.column_id)
          AND (SELECT true FROM card_links WHERE other_id = asked.card_id AND kind = 'blocked_by' LIMIT 1) IS NULL
        -- Of two cards dropped beside one anchor, the later ends nearer to it.
        WINDOW same_gap AS (
            PARTITION BY asked.column_id, gap.lower_id ORDER BY CASE side WHEN 'after' THEN -n ELSE n END
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
    ) candidates
    WHERE position IS NOT NULL AND (other_open_siblings > 0) IS NOT FALSE -- the last open child moves alone, so that children_done gets its actor
    ORDER BY n
$$;

CREATE OR REPLACE FUNCTION make_simple_moves(_actors bigint[], _card_ids bigint[], _column_ids bigint[], _positions bigint[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _left memberships[];
BEGIN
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
END $$;

-- Makes a list of the API's Moves at once, if all are simple, and tells whether it did.
CREATE OR REPLACE FUNCTION move_all_at_once(_actor bigint, _moves jsonb) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _asked     record;
    _positions bigint[];
BEGIN
    SELECT array_agg(_actor) AS actors, array_agg(card_id) AS card_ids, array_agg(column_id) AS column_ids,
           array_agg(CASE WHEN before_id IS NOT NULL THEN 'before' WHEN after_id IS NOT NULL THEN 'after' ELSE '' END) AS sides,
           array_agg(coalesce(before_id, after_id)) AS anchor_ids
    INTO _asked
    FROM jsonb_to_recordset(_moves) AS move (card_id bigint, column_id bigint, before_id bigint, after_id bigint, lane jsonb, revert jsonb)
    WHERE lane IS NULL AND revert IS NULL AND (before_id IS NULL OR after_id IS NULL);
    IF (SELECT count(DISTINCT id) FROM unnest(_asked.card_ids) AS id) < jsonb_array_length(_moves) THEN
        RETURN false;
    END IF;

    _positions := ARRAY(SELECT position FROM simple_moves(_asked.actors, _asked.card_ids, _asked.column_ids, _asked.sides, _asked.anchor_ids));
    IF cardinality(_positions) < jsonb_array_length(_moves) THEN
        RETURN false;
    END IF;
    PERFORM act_as(_actor), make_simple_moves(_asked.actors, _asked.card_ids, _asked.column_ids, _positions);
    RETURN true;
END $$;
