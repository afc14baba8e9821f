-- Does the same for every address. Returns 0, or the seconds until this network may ask again.
CREATE OR REPLACE FUNCTION request_password_reset(_email text, _network text) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    _size constant integer := 20;
    _drip constant interval := '30 seconds';
BEGIN
    INSERT INTO sign_in_failures AS f VALUES (sha256(convert_to('reset ' || _network, 'UTF8')), clock_timestamp() + _drip)
    ON CONFLICT (bucket) DO UPDATE SET drained_at = greatest(f.drained_at, clock_timestamp()) + _drip
    WHERE f.drained_at <= clock_timestamp() + (_size - 1) * _drip;
    IF NOT FOUND THEN
        RETURN extract(epoch FROM _drip);
    END IF;
    PERFORM enqueue_job('queue_reset_mail', jsonb_build_object('address', _email));
    RETURN 0;
END $$;

-- Nobody gets more than one a minute, or five a day. The user's lock makes requests at the same moment count each other.
CREATE OR REPLACE FUNCTION queue_reset_mail(_email text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user users;
BEGIN
    SELECT * INTO _user FROM users WHERE lower(email) = lower(_email) AND deactivated_at IS NULL FOR NO KEY UPDATE;
    IF FOUND AND recent_mails('reset', _email, '1 minute') = 0 AND recent_mails('reset', _email, '1 day') < 5 THEN
        INSERT INTO mails (kind, address, user_id, give_up_at) VALUES ('reset', _user.email, _user.id, now() + interval '1 hour');
        PERFORM wake_mail();
    END IF;
END $$;

-- Makes the link for a mail that is being sent, and returns true; or false if the account has no password, since
-- a mailbox must not be a way round single sign-on. Returns no row if the mail should not be sent.
CREATE OR REPLACE FUNCTION issue_mailed_reset_link(_mail_id bigint, _secret_hash bytea) RETURNS SETOF boolean LANGUAGE plpgsql AS $$
DECLARE
    _user users;
BEGIN
    SELECT u.* INTO _user FROM mails m JOIN users u ON u.id = m.user_id AND u.email = m.address
    WHERE m.id = _mail_id AND u.deactivated_at IS NULL FOR SHARE OF u;
    IF FOUND THEN
        INSERT INTO reset_links (user_id, secret_hash, expires_at)
        SELECT _user.id, _secret_hash, clock_timestamp() + interval '1 hour' WHERE _user.password_hash <> '';
        RETURN NEXT FOUND;
    END IF;
END $$;

-- What was sent to a former address no longer speaks for the account.
CREATE OR REPLACE FUNCTION end_mailed_links() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM reset_links WHERE user_id = NEW.id AND made_by IS NULL;
    DELETE FROM unsubscribe_links WHERE user_id = NEW.id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER end_mailed_links AFTER UPDATE OF email ON users
    FOR EACH ROW WHEN (OLD.email <> NEW.email) EXECUTE FUNCTION end_mailed_links();
