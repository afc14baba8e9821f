-- Stops an instance from writing once a later release has migrated the database. Each of its sessions says which
-- version it knows. The first release did not, and is known by its settings. Other writers, such as psql, pass.
CREATE OR REPLACE FUNCTION refuse_older_program() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _known bigint := nullif(current_setting('laneway.schema_version', true), '');
BEGIN
    IF _known IS NOT NULL THEN
        IF EXISTS (SELECT FROM schema_migrations WHERE version = _known) THEN
            RETURN NULL;
        END IF;
    ELSIF (current_setting('plan_cache_mode'), current_setting('lock_timeout'), current_setting('idle_in_transaction_session_timeout'))
        <> ('force_generic_plan', '5s', '1min') THEN
        RETURN NULL;
    END IF;
    -- Every release answers this code with 503, and tries a job again later.
    RAISE 'A newer Laneway has migrated the database. Stop this instance, and upgrade it.'
        USING ERRCODE = 'cannot_connect_now', CONSTRAINT = 'program_is_current';
END $$;

-- Whatever changes a board's contents raises its revision, so boards stands for all of those tables.
DO $$
DECLARE
    _table text;
BEGIN
    FOREACH _table IN ARRAY '{boards, users, identities, credentials, reset_links, invitations, leases, webhooks, trackers, schedules}'::text[] LOOP
        EXECUTE format('CREATE OR REPLACE TRIGGER refuse_older_program BEFORE INSERT OR UPDATE OR DELETE ON %I
            EXECUTE FUNCTION refuse_older_program()', _table);
    END LOOP;
END $$;

CREATE OR REPLACE TRIGGER refuse_older_program BEFORE UPDATE OR DELETE ON webhook_deliveries EXECUTE FUNCTION refuse_older_program();
CREATE OR REPLACE TRIGGER refuse_older_program BEFORE INSERT OR UPDATE OR DELETE ON board_rules EXECUTE FUNCTION refuse_older_program();
