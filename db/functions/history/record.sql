-- What the record's triggers share. They only insert, so writers on different boards do not conflict over it.

-- Tells apart the writes that share a transaction. All that is typed in one transaction in psql is one command.
CREATE OR REPLACE FUNCTION current_command() RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT coalesce(nullif(current_setting('laneway.command', true), '')::bigint, 0)
$$;

-- Announces the cards and writes the rows down, in order, as part of the current command.
-- An import brings its own history, and a board that has just been deleted needs none.
CREATE OR REPLACE FUNCTION record_changes(_changes new_change[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF cardinality(_changes) > 0 AND NOT importing() THEN
        INSERT INTO changes (board_id, card_id, field, old_value, new_value, old_id, new_id, rev, command, actor_id, actor_name)
        SELECT *, coalesce(current_token(actor_id), current_actor_name())
        FROM (SELECT c.*, announce(board_id, ARRAY[card_id]) AS rev, command_for(card_id), actor_for(card_id) AS actor_id FROM unnest(_changes) c) announced
        WHERE rev IS NOT NULL;
    END IF;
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
