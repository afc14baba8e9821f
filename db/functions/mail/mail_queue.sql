-- Adds a job, so that some instance sends whatever is then due.
CREATE OR REPLACE FUNCTION wake_mail(_at timestamptz DEFAULT now()) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM enqueue_job('send_mail', '{}', _at);
END $$;

-- How many mails of a kind were queued for an address lately, for the limits that keep anyone from being flooded.
CREATE OR REPLACE FUNCTION recent_mails(_kind text, _address text, _within interval) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT count(*) FROM mails WHERE kind = _kind AND kind <> 'notification' AND lower(address) = lower(_address) AND created_at > now() - _within
$$;

-- Takes one mail that is due, first those that someone is waiting for. If its sender dies, it is due again in two minutes.
CREATE OR REPLACE FUNCTION claim_mail() RETURNS SETOF mails LANGUAGE plpgsql AS $$
BEGIN
    UPDATE mails SET next_attempt_at = NULL, error = coalesce(error, 'It could not be sent in time.')
    WHERE id IN (SELECT id FROM mails WHERE next_attempt_at <= now() AND give_up_at < now() FOR UPDATE SKIP LOCKED);
    RETURN QUERY
    UPDATE mails m
    SET next_attempt_at = now() + interval '2 minutes', attempts = attempts + 1,
        address = coalesce((SELECT email FROM users WHERE id = m.user_id), address)
    WHERE id = (
        SELECT id FROM mails WHERE next_attempt_at <= now()
        ORDER BY kind NOT IN ('reset', 'test'), kind = 'notification', next_attempt_at, id LIMIT 1 FOR UPDATE SKIP LOCKED
    )
    RETURNING *;
END $$;

-- _error is null for a success. Returns whether the mail will be tried again.
-- A sender that outlasted its claim and was replaced changes nothing.
CREATE OR REPLACE FUNCTION finish_mail(_mail_id bigint, _attempt integer, _error text, _permanent boolean)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _retry_at timestamptz := now() + least(interval '5 seconds' * 2 ^ least(_attempt - 1, 10), interval '15 minutes') * (0.9 + random() / 5);
BEGIN
    UPDATE mails
    SET error = _error, next_attempt_at = CASE WHEN _error IS NOT NULL AND NOT _permanent AND kind <> 'test' AND _retry_at < give_up_at THEN _retry_at END
    WHERE id = _mail_id AND attempts = _attempt
    RETURNING next_attempt_at INTO _retry_at;
    IF _retry_at IS NOT NULL THEN
        PERFORM wake_mail(_retry_at);
    END IF;
    RETURN _retry_at IS NOT NULL;
END $$;

CREATE OR REPLACE FUNCTION queue_test_mail(_credential_id bigint) RETURNS SETOF mails LANGUAGE plpgsql AS $$
DECLARE
    _actor bigint := authorize_admin_session(_credential_id);
BEGIN
    PERFORM wake_mail();
    RETURN QUERY INSERT INTO mails (kind, address, user_id, sender_id) SELECT 'test', email, id, id FROM users WHERE id = _actor RETURNING *;
END $$;

-- Keeps the admins' log, and a sender's list of invitations, current.
CREATE OR REPLACE FUNCTION signal_mail_outcome() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY(SELECT id FROM users WHERE is_admin OR id = NEW.sender_id));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_outcome AFTER UPDATE ON mails
    FOR EACH ROW WHEN (OLD.error IS DISTINCT FROM NEW.error OR OLD.state <> NEW.state AND NEW.sender_id IS NOT NULL)
    EXECUTE FUNCTION signal_mail_outcome();
