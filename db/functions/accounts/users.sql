CREATE OR REPLACE FUNCTION create_user(_email text, _name text, _password_hash text, _is_admin boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint;
BEGIN
    PERFORM act_as(NULL);
    WHILE _user_id IS NULL LOOP -- again if someone else takes the handle meanwhile
        INSERT INTO users (email, name, handle, password_hash, is_admin)
        VALUES (_email, _name, free_handle(coalesce(handle_of(_name), 'user')), _password_hash, _is_admin)
        ON CONFLICT (handle) DO NOTHING
        RETURNING id INTO _user_id;
    END LOOP;
    RETURN _user_id;
END $$;

-- The handle stays, so that mentions already written keep their meaning.
CREATE OR REPLACE FUNCTION rename_user(_credential_id bigint, _name text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := authorize_session(_credential_id);
BEGIN
    UPDATE users SET name = _name WHERE id = _user_id AND name <> _name;
END $$;

CREATE OR REPLACE FUNCTION signal_user() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY[NEW.id]);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_user AFTER UPDATE ON users
    FOR EACH ROW WHEN (OLD IS DISTINCT FROM NEW) EXECUTE FUNCTION signal_user();
