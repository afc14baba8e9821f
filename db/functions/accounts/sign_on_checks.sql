-- The provider is asked about each identity once an hour, with the refresh token of its latest sign-on. See
-- session_expiry for what its silence does to sessions.

CREATE OR REPLACE FUNCTION user_of_identity(_issuer text, _subject text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := (SELECT user_id FROM identities WHERE issuer = _issuer AND subject = _subject);
BEGIN
    IF _user_id IS NULL THEN
        RAISE 'No account is connected to this sign-on.' USING ERRCODE = 'LW023';
    END IF;
    RETURN _user_id;
END $$;

-- The provider has just vouched for this identity. A null token keeps the one that is stored, since some providers
-- give only one.
CREATE OR REPLACE FUNCTION confirm_identity(_issuer text, _subject text, _user_id bigint, _sealed_refresh_token bytea)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF NOT lock_user(_user_id) THEN
        RAISE 'Your account is deactivated. An admin can reactivate it.' USING ERRCODE = 'LW022';
    END IF;
    PERFORM act_as_provider();
    UPDATE identities SET confirmed_at = clock_timestamp(), next_check_at = clock_timestamp() + interval '1 hour', lapsed = false,
        sealed_refresh_token = coalesce(_sealed_refresh_token, sealed_refresh_token)
    WHERE issuer = _issuer AND subject = _subject AND user_id = _user_id;
    UPDATE credentials SET expires_at = session_expiry(user_id, issuer, coalesce(last_used_at, created_at))
    WHERE user_id = _user_id AND issuer = _issuer AND expires_at > clock_timestamp();
END $$;

-- Records the provider's answer to a check, unless the person has signed on since it began, which _confirmed_at tells.
-- Returns whether it did.
CREATE OR REPLACE FUNCTION finish_identity_check(
    _issuer text, _user_id bigint, _confirmed_at timestamptz, _refused boolean, _sealed_refresh_token bytea
) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _active  boolean := lock_user(_user_id);
    _subject text := (SELECT subject FROM identities WHERE issuer = _issuer AND user_id = _user_id AND confirmed_at = _confirmed_at);
BEGIN
    IF NOT _active OR _subject IS NULL THEN
        RETURN false;
    ELSIF _refused THEN
        PERFORM act_as_provider();
        UPDATE identities SET lapsed = true, sealed_refresh_token = NULL WHERE issuer = _issuer AND subject = _subject;
    ELSE
        PERFORM confirm_identity(_issuer, _subject, _user_id, _sealed_refresh_token);
    END IF;
    RETURN true;
END $$;

-- API tokens are paused and not revoked, because a provider refuses an expired refresh token as it does someone who has left.
CREATE OR REPLACE FUNCTION follow_lapse_of_identity() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _lapsed boolean := NOT OLD.lapsed;
BEGIN
    DELETE FROM credentials WHERE user_id = OLD.user_id AND issuer = OLD.issuer AND _lapsed;
    UPDATE credentials SET paused = _lapsed WHERE user_id = OLD.user_id AND kind <> 'session';
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER follow_lapse AFTER UPDATE OF lapsed ON identities
    FOR EACH ROW WHEN (OLD.lapsed <> NEW.lapsed) EXECUTE FUNCTION follow_lapse_of_identity();
CREATE OR REPLACE TRIGGER end_lapse AFTER DELETE ON identities
    FOR EACH ROW WHEN (OLD.lapsed) EXECUTE FUNCTION follow_lapse_of_identity();
