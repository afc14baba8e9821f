-- Whatever makes a credential holds the user's row FOR SHARE, and whatever ends them all updates that row
-- first, so a sign-in at the same moment is either refused or ended. This needs READ COMMITTED: an older
-- snapshot would not show the new credential.

-- Changes to accounts start here, from the caller's credential: an API token that could make them
-- would outlive its own expiry. Returns the user.
CREATE OR REPLACE FUNCTION authorize_session(_credential_id bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := (SELECT user_id FROM credentials WHERE id = _credential_id AND kind = 'session');
BEGIN
    IF _user_id IS NULL THEN
        RAISE 'Sign in to do this. An API token cannot change accounts, invitations or tokens.' USING ERRCODE = 'LW002';
    END IF;
    PERFORM act_as(_user_id);
    RETURN _user_id;
END $$;

CREATE OR REPLACE FUNCTION end_credentials_of_user() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM credentials WHERE user_id = NEW.id;
    DELETE FROM reset_links WHERE user_id = NEW.id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER end_credentials AFTER UPDATE OF deactivated_at ON users
    FOR EACH ROW WHEN (NEW.deactivated_at IS NOT NULL) EXECUTE FUNCTION end_credentials_of_user();

CREATE OR REPLACE FUNCTION signal_ended_credentials() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('ended_credentials', ARRAY(SELECT id FROM old_rows));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_delete AFTER DELETE ON credentials
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION signal_ended_credentials();
