CREATE OR REPLACE FUNCTION create_user(_email text, _name text, _password_hash text, _is_admin boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _words   text[] := ARRAY(SELECT (regexp_matches(replace(fold_text(_name), '-', ' '), handle_pattern(), 'g'))[1]);
    _handle  text := coalesce(nullif(rtrim(left(array_to_string(_words, '-'), 40), '-'), ''), 'user');
    _user_id bigint;
BEGIN
    FOR _try IN 1..100000 LOOP
        INSERT INTO users (email, name, handle, password_hash, is_admin)
        VALUES (_email, _name, _handle || CASE WHEN _try > 1 THEN _try::text ELSE '' END, _password_hash, _is_admin)
        ON CONFLICT (handle) DO NOTHING
        RETURNING id INTO _user_id;
        EXIT WHEN FOUND;
    END LOOP;
    RETURN _user_id;
END $$;

-- ASCII letters, digits and hyphens, and the letters of other scripts: everything
-- from U+00C0 on, less the blocks of punctuation, symbols and emoji.
CREATE OR REPLACE FUNCTION handle_pattern() RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '[-A-Za-z0-9\u00c0-\u1fff\u3040-\ud7ff]+'
$$;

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
