-- Seconds until a code from the app is tried again. Ten wrong ones allow one more every ten minutes.
CREATE OR REPLACE FUNCTION code_wait(_user_id bigint) RETURNS integer LANGUAGE sql AS $$
    SELECT greatest(ceil(extract(epoch FROM failures_drained_at - interval '90 minutes' - clock_timestamp())), 0)::integer
    FROM second_factors WHERE user_id = _user_id
$$;

-- Takes the time step that a code from the app matches, if any, or else the hash of a recovery code. Returns accepted,
-- wrong, used or throttled. It never raises, since that would roll back the count of failures.
--
-- Recovery codes are too long to guess, so they are not throttled, and a guesser cannot lock the owner out.
CREATE OR REPLACE FUNCTION use_code(_user_id bigint, _step bigint, _recovery_hash bytea) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    _last_step bigint;
BEGIN
    IF _recovery_hash IS NOT NULL THEN
        PERFORM act_as(_user_id);
        UPDATE second_factors SET recovery_hashes = array_remove(recovery_hashes, _recovery_hash)
        WHERE user_id = _user_id AND _recovery_hash = ANY (recovery_hashes);
        RETURN CASE WHEN FOUND THEN 'accepted' ELSE 'wrong' END;
    END IF;

    SELECT last_step INTO _last_step FROM second_factors WHERE user_id = _user_id FOR UPDATE;
    IF code_wait(_user_id) > 0 THEN
        RETURN 'throttled';
    ELSIF _step > _last_step THEN
        UPDATE second_factors SET last_step = _step WHERE user_id = _user_id;
        RETURN 'accepted';
    ELSIF _step <= _last_step THEN
        RETURN 'used';
    END IF;
    UPDATE second_factors SET failures_drained_at = greatest(failures_drained_at, clock_timestamp()) + interval '10 minutes'
    WHERE user_id = _user_id;
    RETURN 'wrong';
END $$;

-- Replaces any that the user has. Their other sessions never showed it, so those end.
CREATE OR REPLACE FUNCTION set_second_factor(_credential_id bigint, _sealed_key bytea, _step bigint, _recovery_hashes bytea[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := lock_user_of_session(_credential_id);
BEGIN
    INSERT INTO second_factors AS f (user_id, sealed_key, last_step, recovery_hashes)
    VALUES (_user_id, _sealed_key, _step, _recovery_hashes)
    ON CONFLICT (user_id) DO UPDATE SET sealed_key = _sealed_key, last_step = greatest(f.last_step, _step),
        recovery_hashes = _recovery_hashes, failures_drained_at = DEFAULT;
    PERFORM end_other_sessions(_credential_id);
    UPDATE credentials SET paused = false WHERE id = _credential_id;
END $$;

CREATE OR REPLACE FUNCTION replace_recovery_codes(_credential_id bigint, _recovery_hashes bytea[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := lock_user_of_session(_credential_id);
BEGIN
    UPDATE second_factors SET recovery_hashes = _recovery_hashes WHERE user_id = _user_id;
    IF NOT FOUND THEN
        RAISE 'Recovery codes need one-time codes to be on.' USING ERRCODE = 'LW003';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION remove_second_factor(_credential_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := lock_user_of_session(_credential_id);
BEGIN
    PERFORM FROM instance_settings FOR SHARE;
    DELETE FROM second_factors WHERE user_id = _user_id;
    IF lacks_required_second_factor(_user_id) THEN
        RAISE 'An admin requires one-time codes, so you cannot turn them off.' USING ERRCODE = 'LW071';
    END IF;
END $$;

-- For someone who has lost their phone, which may still be signed in.
CREATE OR REPLACE FUNCTION reset_second_factor(_user_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM lock_user(_user_id);
    DELETE FROM second_factors WHERE user_id = _user_id;
    IF FOUND THEN
        DELETE FROM credentials WHERE user_id = _user_id AND kind = 'session';
    END IF;
END $$;

-- Not the admin's own, or a stolen session could remove it without the password.
CREATE OR REPLACE FUNCTION reset_second_factor_as_admin(_credential_id bigint, _user_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF authorize_admin_session(_credential_id, _user_id) = _user_id THEN
        RAISE 'Change your own one-time codes under Your account.' USING ERRCODE = 'LW002';
    END IF;
    PERFORM reset_second_factor(_user_id);
END $$;

-- An account with no password is left to its provider.
CREATE OR REPLACE FUNCTION lacks_required_second_factor(_user_id bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT s.require_second_factor AND u.password_hash <> '' AND NOT EXISTS (SELECT FROM second_factors WHERE user_id = u.id)
    FROM instance_settings s, users u WHERE u.id = _user_id
$$;

CREATE OR REPLACE FUNCTION pause_sessions_without_second_factor() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE credentials SET paused = NOT paused WHERE kind = 'session' AND paused <> lacks_required_second_factor(user_id);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER pause_sessions AFTER UPDATE OF require_second_factor ON instance_settings
    FOR EACH ROW WHEN (OLD.require_second_factor <> NEW.require_second_factor) EXECUTE FUNCTION pause_sessions_without_second_factor();

-- For tables whose rows show in the view accounts.
CREATE OR REPLACE FUNCTION signal_account() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY(SELECT id FROM users WHERE is_admin OR id = coalesce(NEW.user_id, OLD.user_id)));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_account AFTER INSERT OR DELETE OR UPDATE OF recovery_hashes ON second_factors
    FOR EACH ROW EXECUTE FUNCTION signal_account();
CREATE OR REPLACE TRIGGER signal_account AFTER UPDATE OF lapsed ON identities
    FOR EACH ROW WHEN (OLD.lapsed <> NEW.lapsed) EXECUTE FUNCTION signal_account();
