-- Writes of one kind that share a commit can be made in one statement, each to a card of its own. Triggers then learn
-- from a card whose write it was. Anything else that the statement changes has no actor.

-- Makes each card a command, counting from the current one. The setting reads " 7:2:41 9:3:40": card, command, actor.
CREATE OR REPLACE FUNCTION begin_together(_card_ids bigint[], _actors bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _command bigint := current_command();
    _words   text := set_config('laneway.actor', '', true);
BEGIN
    FOR _i IN 1..cardinality(_card_ids) LOOP
        _words := _words || concat(' ', _card_ids[_i], ':', _command + _i - 1, ':', _actors[_i]);
    END LOOP;
    _words := set_config('laneway.together', _words, true);
END $$;

CREATE OR REPLACE FUNCTION end_together() RETURNS text LANGUAGE sql AS $$
    SELECT set_config('laneway.together', '', true)
$$;

CREATE OR REPLACE FUNCTION together_word(_card_id bigint, _place integer) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT nullif(split_part(split_part(split_part(current_setting('laneway.together', true), ' ' || _card_id || ':', 2), ' ', 1), ':', _place), '')::bigint
$$;

CREATE OR REPLACE FUNCTION command_for(_card_id bigint) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT coalesce(together_word(_card_id, 1), current_command())
$$;

CREATE OR REPLACE FUNCTION actor_for(_card_id bigint) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT coalesce(together_word(_card_id, 2), current_actor())
$$;
