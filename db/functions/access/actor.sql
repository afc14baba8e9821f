-- Who is acting, for triggers that record it. authorize sets a user's id, and a sync, a provider or an automation has a name.
-- A change that is typed straight into the database has neither.
CREATE OR REPLACE FUNCTION current_actor() RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN ascii(current_setting('laneway.actor', true)) BETWEEN ascii('0') AND ascii('9') THEN current_setting('laneway.actor')::bigint END
$$;

CREATE OR REPLACE FUNCTION current_actor_name() RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN current_actor() IS NULL THEN nullif(current_setting('laneway.actor', true), '') END
$$;

-- The name of the board's rule or schedule that is acting, if any.
CREATE OR REPLACE FUNCTION current_automation() RETURNS text LANGUAGE sql STABLE AS $$
    SELECT nullif(current_setting('laneway.automation', true), '')
$$;

-- What the user is acting through, as history words it. The words keep a token's name from passing for a rule's or a sync's.
CREATE OR REPLACE FUNCTION current_token(_actor bigint) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN _actor IS NOT NULL THEN 'API token “' || nullif(current_setting('laneway.token', true), '') || '”' END
$$;

-- False for a sync and for psql, whose assignments and mentions notify nobody.
CREATE OR REPLACE FUNCTION acting_for_member() RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN current_actor() IS NOT NULL OR current_automation() IS NOT NULL;
END $$;

-- Writes share transactions, so a command that authorizes nobody must still replace the actor of the write before it.
CREATE OR REPLACE FUNCTION act_as(_user_id bigint) RETURNS void LANGUAGE sql AS $$
    SELECT set_config('laneway.actor', coalesce(_user_id::text, ''), true)
$$;

CREATE OR REPLACE FUNCTION act_as_provider() RETURNS void LANGUAGE sql AS $$
    SELECT set_config('laneway.actor', 'Single sign-on', true)
$$;

-- An import sets this for its transaction: what it brings in did not happen just now.
-- Not LANGUAGE sql, which a trigger's WHEN would parse again for every statement.
CREATE OR REPLACE FUNCTION importing() RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce(current_setting('laneway.importing', true) = 'on', false);
END $$;
