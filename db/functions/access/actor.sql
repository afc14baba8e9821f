-- Who is acting, for triggers that record it. authorize sets a user's id, and a sync sets its tracker's name.
-- A change that is typed straight into the database has neither.
CREATE OR REPLACE FUNCTION current_actor() RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN ascii(current_setting('laneway.actor', true)) BETWEEN ascii('0') AND ascii('9') THEN current_setting('laneway.actor')::bigint END
$$;

CREATE OR REPLACE FUNCTION current_actor_name() RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN current_actor() IS NULL THEN nullif(current_setting('laneway.actor', true), '') END
$$;
