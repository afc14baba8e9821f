-- Replaces the user's feed of that view, if they have one.
CREATE OR REPLACE FUNCTION create_calendar_feed(_credential_id bigint, _view_id bigint, _secret_hash bytea) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint;
    _name    text;
    _feed_id bigint;
BEGIN
    -- The lock makes a reset of the password either refuse this feed or revoke it.
    PERFORM lock_user(user_id) FROM credentials WHERE id = _credential_id;
    _user_id := authorize_session(_credential_id);
    SELECT name INTO _name FROM saved_views
    WHERE id = _view_id AND EXISTS (SELECT FROM visible_views WHERE id = _view_id AND user_id = _user_id) FOR KEY SHARE;
    IF NOT FOUND THEN
        RAISE 'There is no such view.' USING ERRCODE = 'LW001';
    END IF;
    DELETE FROM credentials WHERE view_id = _view_id AND user_id = _user_id;
    IF (SELECT count(*) FROM credentials WHERE user_id = _user_id AND kind = 'calendar') >= 100 THEN
        RAISE 'You can have at most 100 calendar feeds.' USING ERRCODE = 'LW009';
    END IF;

    INSERT INTO credentials (user_id, kind, name, secret_hash, expires_at, view_id)
    VALUES (_user_id, 'calendar', _name, _secret_hash, '9999-01-01Z', _view_id)
    RETURNING id INTO _feed_id;
    RETURN _feed_id;
END $$;

CREATE OR REPLACE FUNCTION revoke_calendar_feed(_credential_id bigint, _feed_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := authorize_session(_credential_id);
BEGIN
    DELETE FROM credentials WHERE id = _feed_id AND user_id = _user_id AND kind = 'calendar';
    IF NOT FOUND THEN
        RAISE 'There is no such calendar feed.' USING ERRCODE = 'LW001';
    END IF;
END $$;
