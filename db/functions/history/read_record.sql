-- These walk a board's record in the order of its indexes, and stop when the page is full. The settings
-- keep the planner from gathering the whole record first.

-- Events before a place in the record, newest first. ordinal counts the events of one command and card. A null filter admits any.
-- An event is unseen if it came after _seen_rev, and the reader did not cause it.
CREATE OR REPLACE FUNCTION board_events(
    _board_id bigint, _types text[], _actor_id bigint, _unseen boolean, _reader bigint, _seen_rev bigint,
    _rev bigint, _command bigint, _card_id bigint, _ordinal bigint, _most integer
) RETURNS TABLE (
    rev bigint, command bigint, card_id bigint, ordinal bigint, seq bigint, type text, at timestamptz, actor_id bigint, actor_name text, changes jsonb
) LANGUAGE plpgsql STABLE ROWS 50 SET enable_sort = off SET enable_hashagg = off AS $$
DECLARE
    _purging boolean := has_deleted_cards(_board_id);
BEGIN
    -- The filters are in the text, so that the indexes pass over other actors, and moves are not read unless they are wanted.
    FOR rev, command, card_id IN EXECUTE format($query$
        SELECT DISTINCT e.rev, e.command, e.card_id FROM card_events e
        WHERE e.board_id = $1 AND (e.rev, e.command, e.card_id) <= ($2, $3, $4)
          AND (%1$L IS NULL OR e.actor_id = %1$L)
          AND (%3$L IS NULL OR (e.rev > %5$L AND e.actor_id IS DISTINCT FROM %4$L) = %3$L)
          -- A membership's type takes a look-up, so it is asked for only where it decides.
          AND CASE WHEN e.is_membership THEN %2$L IS NULL OR %2$L::text[] && '{card.created,card.moved}' AND e.type = ANY (%2$L)
                   ELSE e.type IS NOT NULL AND (%2$L IS NULL OR e.type = ANY (%2$L)) END
        ORDER BY 1 DESC, 2 DESC, 3 DESC
    $query$, _actor_id, _types, _unseen, _reader, _seen_rev) USING _board_id, _rev, _command, _card_id LOOP
        CONTINUE WHEN _purging AND card_is_deleted(card_id);
        -- A restored copy brings the taken card's visits, which the record already has.
        CONTINUE WHEN rev = 0 AND is_restored_copy(_board_id, card_id);
        FOR seq, type, at, actor_id, actor_name, changes, ordinal IN
            SELECT * FROM command_events(_board_id, rev, command, card_id) WITH ORDINALITY ORDER BY ordinality DESC
        LOOP
            CONTINUE WHEN (rev, command, card_id, ordinal) >= (_rev, _command, _card_id, _ordinal)
                OR type <> ALL (_types) OR _actor_id IS NOT NULL AND actor_id IS DISTINCT FROM _actor_id
                OR (rev > _seen_rev AND actor_id IS DISTINCT FROM _reader) <> _unseen;
            RETURN NEXT;
            _most := _most - 1;
            IF _most = 0 THEN
                RETURN;
            END IF;
        END LOOP;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION is_restored_copy(_board_id bigint, _card_id bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM changes WHERE card_id = _card_id AND board_id = _board_id AND rev > 0 AND field = 'copy')
$$;

-- The commands after a place in the record, up to a revision, once for each card that they changed.
CREATE OR REPLACE FUNCTION commands_after(_board_id bigint, _rev bigint, _command bigint, _card_id bigint, _last_rev bigint, _most integer)
RETURNS TABLE (rev bigint, command bigint, card_id bigint)
LANGUAGE plpgsql STABLE SET enable_sort = off SET enable_hashagg = off AS $$
BEGIN
    RETURN QUERY
    SELECT DISTINCT e.rev, e.command, e.card_id FROM card_events e
    WHERE e.board_id = _board_id AND (e.rev, e.command, e.card_id) > (_rev, _command, _card_id) AND e.rev <= _last_rev
    ORDER BY 1, 2, 3 LIMIT _most;
END $$;

-- The cards changed after a place in the record, each at its latest change, so that it comes only once.
CREATE OR REPLACE FUNCTION cards_changed_after(_board_id bigint, _rev bigint, _command bigint, _card_id bigint, _most integer)
RETURNS TABLE (rev bigint, command bigint, card_id bigint)
LANGUAGE plpgsql STABLE SET enable_sort = off SET enable_hashagg = off AS $$
BEGIN
    FOR rev, command, card_id IN
        SELECT DISTINCT e.rev, e.command, e.card_id FROM card_events e
        WHERE e.board_id = _board_id AND (e.rev, e.command, e.card_id) > (_rev, _command, _card_id)
        ORDER BY 1, 2, 3
    LOOP
        CONTINUE WHEN latest_command(_board_id, card_id) > ARRAY[rev, command];
        RETURN NEXT;
        _most := _most - 1;
        EXIT WHEN _most = 0;
    END LOOP;
END $$;

-- The revision and command of a card's latest change on a board.
CREATE OR REPLACE FUNCTION latest_command(_board_id bigint, _card_id bigint) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN greatest(
        (SELECT ARRAY[rev, command] FROM changes WHERE card_id = _card_id AND board_id = _board_id
         ORDER BY rev DESC, command DESC, id DESC LIMIT 1),
        (SELECT ARRAY[rev, command] FROM memberships WHERE board_id = _board_id AND card_id = _card_id
         ORDER BY entered_at DESC, id DESC LIMIT 1));
END $$;
