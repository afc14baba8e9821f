-- Also ends the user's other ways to sign in, since whoever knew the old password could have set them up.
CREATE OR REPLACE FUNCTION set_password(_user_id bigint, _password_hash text, _spared_credentials bigint[] DEFAULT '{}')
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE users SET password_hash = _password_hash WHERE id = _user_id;
    DELETE FROM credentials WHERE user_id = _user_id AND id <> ALL (_spared_credentials);
    DELETE FROM identities WHERE user_id = _user_id;
    DELETE FROM reset_links WHERE user_id = _user_id;
END $$;

-- _old_hash is the one that the caller's password was checked against.
CREATE OR REPLACE FUNCTION change_password(_credential_id bigint, _old_hash text, _new_hash text, _keep_api_tokens boolean)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := authorize_session(_credential_id);
BEGIN
    PERFORM lock_user_by_password(_user_id, sha256(convert_to(_old_hash, 'UTF8')));
    PERFORM set_password(_user_id, _new_hash,
        _credential_id || ARRAY(SELECT id FROM credentials WHERE user_id = _user_id AND kind <> 'session' AND _keep_api_tokens));
END $$;

-- Locks a user whose password was checked a moment ago. Raises if it has changed since, or they were deactivated.
CREATE OR REPLACE FUNCTION lock_user_by_password(_user_id bigint, _hash_digest bytea) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM users
    WHERE id = _user_id AND sha256(convert_to(password_hash, 'UTF8')) = _hash_digest AND deactivated_at IS NULL
    FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RAISE 'That password no longer opens the account.' USING ERRCODE = 'LW024';
    END IF;
END $$;

-- Replaces the user's last link. Returns when the new one expires.
CREATE OR REPLACE FUNCTION create_reset_link(_credential_id bigint, _user_id bigint, _secret_hash bytea)
RETURNS timestamptz LANGUAGE plpgsql AS $$
DECLARE
    _actor      bigint := authorize_admin_session(_credential_id, _user_id);
    _expires_at timestamptz;
BEGIN
    IF NOT lock_user(_user_id) THEN
        RAISE 'The account is deactivated. Reactivate it first.' USING ERRCODE = 'LW022';
    END IF;
    DELETE FROM reset_links WHERE user_id = _user_id;
    INSERT INTO reset_links (user_id, secret_hash, made_by) VALUES (_user_id, _secret_hash, _actor)
    RETURNING expires_at INTO _expires_at;
    RETURN _expires_at;
END $$;

-- Uses up the link, and returns its user.
CREATE OR REPLACE FUNCTION use_reset_link(_secret_hash bytea, _password_hash text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint;
BEGIN
    PERFORM lock_user(user_id) FROM reset_links WHERE secret_hash = _secret_hash;
    _user_id := user_of_reset_link(_secret_hash);
    PERFORM use_up_link('reset_links', _secret_hash, _user_id);
    PERFORM set_password(_user_id, _password_hash);
    RETURN _user_id;
END $$;

CREATE OR REPLACE FUNCTION user_of_reset_link(_secret_hash bytea) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint;
BEGIN
    SELECT user_id INTO _user_id FROM reset_links WHERE secret_hash = _secret_hash AND expires_at > clock_timestamp();
    IF NOT FOUND THEN
        RAISE 'This link has been used, replaced or has expired. Ask for a new one.' USING ERRCODE = 'LW021';
    END IF;
    RETURN _user_id;
END $$;
