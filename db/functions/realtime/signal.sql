-- Sends a hint to every instance, in commit order. internal/realtime/signal.go reads these.
CREATE OR REPLACE FUNCTION send_signal(_payload jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify(channel, _payload::text) FROM secrets WHERE only_row;
END $$;

-- Sends {kind: [ids]}, in as many pieces as NOTIFY's size limit calls for.
CREATE OR REPLACE FUNCTION signal_ids(_kind text, _ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    FOR _first IN 1..cardinality(_ids) BY 300 LOOP
        PERFORM send_signal(jsonb_build_object(_kind, _ids[_first:_first + 299]));
    END LOOP;
END $$;

-- For tables with a user_id: tells those users that their boards or cards changed.
CREATE OR REPLACE FUNCTION signal_users_of_rows() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY(SELECT DISTINCT user_id FROM changed_rows));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_update AFTER UPDATE ON members
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION signal_users_of_rows();
CREATE OR REPLACE TRIGGER signal_delete AFTER DELETE ON members
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION signal_users_of_rows();
CREATE OR REPLACE TRIGGER signal_delete AFTER DELETE ON card_assignees
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION signal_users_of_rows();

-- These keep a user's list of sessions current.
CREATE OR REPLACE TRIGGER signal_users_insert AFTER INSERT ON credentials
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION signal_users_of_rows();
CREATE OR REPLACE TRIGGER signal_users_delete AFTER DELETE ON credentials
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION signal_users_of_rows();
