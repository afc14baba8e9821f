-- What the record's triggers share. They only insert, so writers on different boards do not conflict over it.

-- Announces the cards, and returns the revision that this transaction makes. Null if the board has just been deleted.
CREATE OR REPLACE FUNCTION revision_for(_board_id bigint, _card_ids bigint[]) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(_board_id, _card_ids);
    RETURN (SELECT rev FROM boards WHERE id = _board_id);
END $$;

-- Tells apart the writes that share a transaction. All that is typed in one transaction in psql is one command.
CREATE OR REPLACE FUNCTION current_command() RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT coalesce(nullif(current_setting('laneway.command', true), '')::bigint, 0)
$$;

-- Writes the rows down, in order, as part of the current command. An import brings its own history.
CREATE OR REPLACE FUNCTION record_changes(_changes new_change[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _card_ids bigint[];
    _rev      bigint;
BEGIN
    IF cardinality(_changes) = 0 OR importing() THEN
        RETURN;
    END IF;
    FOR _board_id, _card_ids IN SELECT board_id, array_agg(DISTINCT card_id) FROM unnest(_changes) GROUP BY 1 ORDER BY 1 LOOP
        _rev := revision_for(_board_id, _card_ids);
        CONTINUE WHEN _rev IS NULL;
        INSERT INTO changes (board_id, card_id, field, old_value, new_value, old_id, new_id, rev, command, actor_id, actor_name)
        SELECT c.*, _rev, current_command(), current_actor(), current_actor_name() FROM unnest(_changes) c WHERE c.board_id = _board_id;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION new_change(
    _board_id bigint, _card_id bigint, _field text,
    _old_value text DEFAULT NULL, _new_value text DEFAULT NULL, _old_id bigint DEFAULT NULL, _new_id bigint DEFAULT NULL
) RETURNS new_change LANGUAGE sql IMMUTABLE AS $$
    SELECT ROW(_board_id, _card_id, _field, _old_value, _new_value, _old_id, _new_id)::new_change
$$;

-- For cards that read differently though nobody changed them, as when a child's progress moves its parent's.
CREATE OR REPLACE FUNCTION record_derived(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM record_changes(ARRAY(SELECT new_change(board_id, id, 'derived') FROM cards WHERE id = ANY (_card_ids)));
END $$;
