-- The next 8:00 in the zone, or in UTC if this server lacks the zone, as it may after a restore.
CREATE OR REPLACE FUNCTION next_digest_at(_time_zone text, _after timestamptz) RETURNS timestamptz LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (((_after AT TIME ZONE _time_zone) - interval '8 hours')::date + 1 + time '08:00') AT TIME ZONE _time_zone;
EXCEPTION WHEN invalid_parameter_value THEN
    RETURN next_digest_at('UTC', _after);
END $$;

-- Queues a mail for each person who has left something unread for _delay, unless one is waiting for them.
CREATE OR REPLACE FUNCTION queue_notification_mails(_delay interval) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO mails (kind, address, user_id, next_attempt_at, give_up_at)
    SELECT 'notification', r.email, r.user_id, due_at, due_at + interval '1 day'
    FROM mail_recipients r,
    LATERAL (SELECT CASE r.frequency WHEN 'daily' THEN next_digest_at(r.time_zone, now()) ELSE now() END) AS due (due_at),
    LATERAL (
        SELECT FROM inbox_entries e
        WHERE e.user_id = r.user_id AND e.read_at IS NULL AND e.mailed_at IS NULL AND e.created_at BETWEEN r.since AND now() - _delay
        LIMIT 1
    ) AS unread
    WHERE r.frequency <> 'never'
      AND NOT EXISTS (SELECT FROM mails WHERE user_id = r.user_id AND kind = 'notification' AND next_attempt_at IS NOT NULL)
    ORDER BY r.user_id
    ON CONFLICT DO NOTHING;
END $$;

-- Gives the mail whatever its recipient has not read or been mailed, however new. An item's mailed_at is its mail's
-- created_at, by which a later attempt finds it again.
CREATE OR REPLACE FUNCTION gather_notifications(_mail_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _mail record;
BEGIN
    SELECT m.user_id, m.created_at, r.since INTO _mail FROM mails m JOIN mail_recipients r USING (user_id) WHERE m.id = _mail_id;
    UPDATE inbox_items SET mailed_at = _mail.created_at
    WHERE id IN (
        SELECT id FROM inbox_items WHERE user_id = _mail.user_id AND read_at IS NULL AND mailed_at IS NULL AND created_at >= _mail.since
        FOR NO KEY UPDATE SKIP LOCKED
    );
END $$;

-- A null zone stays as it is.
CREATE OR REPLACE FUNCTION set_mail_preferences(_user_id bigint, _frequency text, _time_zone text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF _time_zone IS NOT NULL THEN
        _time_zone := board_zone_name(_time_zone);
    END IF;
    INSERT INTO mail_preferences AS p (user_id, frequency, time_zone) VALUES (_user_id, _frequency, coalesce(_time_zone, 'UTC'))
    ON CONFLICT (user_id) DO UPDATE SET frequency = _frequency, time_zone = coalesce(_time_zone, p.time_zone),
        since = CASE WHEN p.frequency = 'never' THEN now() ELSE p.since END;
    -- The next sweep queues it again, for its new time.
    DELETE FROM mails WHERE user_id = _user_id AND kind = 'notification' AND next_attempt_at IS NOT NULL AND attempts = 0;
    PERFORM signal_ids('users', ARRAY[_user_id]);
END $$;

CREATE OR REPLACE FUNCTION unsubscribe(_secret_hash bytea) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_mail_preferences(user_id, 'never', NULL) FROM unsubscribe_links WHERE secret_hash = _secret_hash AND expires_at > now();
    IF NOT FOUND THEN
        RAISE 'This link is incomplete or has expired. Turn mail off under Your account.' USING ERRCODE = 'LW080';
    END IF;
END $$;
