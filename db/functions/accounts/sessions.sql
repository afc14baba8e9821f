-- A session ends 30 days after its last use, or sooner if it came from a provider that has not confirmed its user.
CREATE OR REPLACE FUNCTION session_expiry(_user_id bigint, _issuer text, _last_used_at timestamptz)
RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT least(_last_used_at + interval '30 days', (
        SELECT confirmed_at + CASE WHEN sealed_refresh_token IS NULL THEN interval '24 hours' ELSE interval '72 hours' END
        FROM identities WHERE user_id = _user_id AND issuer = _issuer
    ))
$$;

-- Locks a user who has shown their password or, with an _issuer, their identity. Raises if that no longer opens the account.
CREATE OR REPLACE FUNCTION lock_user_signing_in(_user_id bigint, _hash_digest bytea, _issuer text, _subject text)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user users;
BEGIN
    SELECT * INTO _user FROM users WHERE id = _user_id FOR SHARE;
    IF _user.deactivated_at IS NOT NULL THEN
        RAISE 'Your account is deactivated. An admin can reactivate it.' USING ERRCODE = 'LW022';
    ELSIF _issuer IS NULL AND sha256(convert_to(_user.password_hash, 'UTF8')) IS DISTINCT FROM _hash_digest THEN
        RAISE 'That password no longer opens the account.' USING ERRCODE = 'LW024';
    ELSIF _issuer IS NOT NULL AND NOT EXISTS (
        SELECT FROM identities WHERE issuer = _issuer AND subject = _subject AND user_id = _user_id AND NOT lapsed
    ) THEN
        RAISE 'No account is connected to this sign-on.' USING ERRCODE = 'LW023';
    END IF;
END $$;

-- Every session is made here, so no way of signing in can skip the second factor.
CREATE OR REPLACE FUNCTION start_session(
    _user_id bigint, _hash_digest bytea, _issuer text, _subject text, _code_shown boolean, _secret_hash bytea
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM lock_user_signing_in(_user_id, _hash_digest, _issuer, _subject);
    IF NOT _code_shown AND EXISTS (SELECT FROM second_factors WHERE user_id = _user_id) THEN
        RAISE 'Enter the code from your authenticator app, or a recovery code.' USING ERRCODE = 'LW070';
    END IF;
    -- An admin who requires a second factor at this moment then either is seen here, or sees this session.
    PERFORM FROM instance_settings FOR SHARE;
    INSERT INTO credentials (user_id, secret_hash, issuer, paused, expires_at)
    VALUES (_user_id, _secret_hash, _issuer, lacks_required_second_factor(_user_id), session_expiry(_user_id, _issuer, clock_timestamp()));
END $$;

-- Returns use_code's verdict. _secret_hash derives from the sign-in and its code, so the repeat of a request whose
-- reply was lost finds its session, though the code is used up.
CREATE OR REPLACE FUNCTION start_session_with_code(
    _user_id bigint, _hash_digest bytea, _issuer text, _subject text, _step bigint, _recovery_hash bytea, _secret_hash bytea
) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    _verdict text;
BEGIN
    PERFORM lock_user_signing_in(_user_id, _hash_digest, _issuer, _subject);
    PERFORM FROM second_factors WHERE user_id = _user_id FOR UPDATE;
    IF EXISTS (SELECT FROM credentials WHERE secret_hash = _secret_hash) AND (_recovery_hash IS NOT NULL OR code_wait(_user_id) = 0) THEN
        RETURN 'accepted';
    END IF;
    _verdict := use_code(_user_id, _step, _recovery_hash);
    IF _verdict = 'accepted' THEN
        PERFORM start_session(_user_id, _hash_digest, _issuer, _subject, true, _secret_hash);
    END IF;
    RETURN _verdict;
END $$;

CREATE OR REPLACE FUNCTION end_session(_credential_id bigint, _session_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := authorize_session(_credential_id);
BEGIN
    DELETE FROM credentials WHERE id = _session_id AND user_id = _user_id AND kind = 'session';
    IF NOT FOUND THEN
        RAISE 'There is no such session.' USING ERRCODE = 'LW001';
    END IF;
END $$;

-- Locks the user first, so that of two sessions that end each other, one remains.
CREATE OR REPLACE FUNCTION lock_user_of_session(_credential_id bigint) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    PERFORM lock_user(authorize_session(_credential_id));
    RETURN authorize_session(_credential_id);
END $$;

CREATE OR REPLACE FUNCTION end_other_sessions(_credential_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := lock_user_of_session(_credential_id);
BEGIN
    DELETE FROM credentials WHERE user_id = _user_id AND kind = 'session' AND id <> _credential_id;
END $$;

CREATE OR REPLACE FUNCTION signal_paused_credential() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('ended_credentials', ARRAY[NEW.id]);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_pause AFTER UPDATE OF paused ON credentials
    FOR EACH ROW WHEN (NEW.paused AND NOT OLD.paused) EXECUTE FUNCTION signal_paused_credential();
