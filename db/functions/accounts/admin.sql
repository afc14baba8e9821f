-- Returns the admin. Their row is locked first, or one who is being removed at this moment could still act, and
-- even undo it. The user whom they act on is locked with them, in order, so that two admins cannot deadlock.
CREATE OR REPLACE FUNCTION authorize_admin_session(_credential_id bigint, _user_id bigint DEFAULT NULL)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _actor bigint;
BEGIN
    PERFORM FROM users WHERE id IN (_user_id, (SELECT user_id FROM credentials WHERE id = _credential_id)) ORDER BY id FOR NO KEY UPDATE;
    _actor := authorize_session(_credential_id);
    PERFORM authorize_admin(_actor);
    RETURN _actor;
END $$;

-- Locks the user, and returns whether they are active.
CREATE OR REPLACE FUNCTION lock_user(_user_id bigint) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _active boolean;
BEGIN
    SELECT deactivated_at IS NULL INTO _active FROM users WHERE id = _user_id FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RAISE 'There is no such user.' USING ERRCODE = 'LW001';
    END IF;
    RETURN _active;
END $$;

-- Null leaves a field alone.
CREATE OR REPLACE FUNCTION edit_account(_credential_id bigint, _user_id bigint, _email text, _is_admin boolean, _is_guest boolean, _active boolean)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_admin_session(_credential_id, _user_id);
    UPDATE users SET email = coalesce(_email, email), is_admin = coalesce(_is_admin, is_admin), is_guest = coalesce(_is_guest, is_guest),
        deactivated_at = CASE WHEN NOT coalesce(_active, deactivated_at IS NULL) THEN coalesce(deactivated_at, clock_timestamp()) END
    WHERE id = _user_id;
    IF NOT FOUND THEN
        RAISE 'There is no such user.' USING ERRCODE = 'LW001';
    END IF;
END $$;

-- Of two admins who go at the same moment, the lock makes the second see that the first has gone.
CREATE OR REPLACE FUNCTION keep_an_admin() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended(lock_salt || 'admins', 0)) FROM secrets WHERE only_row;
    IF NOT EXISTS (SELECT FROM users WHERE is_admin AND deactivated_at IS NULL) THEN
        RAISE 'Laneway needs an active admin. Make someone else an admin first.' USING ERRCODE = 'LW020';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER keep_an_admin AFTER UPDATE OF is_admin, deactivated_at ON users
    FOR EACH ROW WHEN (OLD.is_admin AND OLD.deactivated_at IS NULL AND (NOT NEW.is_admin OR NEW.deactivated_at IS NOT NULL))
    EXECUTE FUNCTION keep_an_admin();

-- A link lends its maker's authority, so it ends with that. It also ends with their
-- password, since whoever knew that could have made it.
CREATE OR REPLACE FUNCTION end_links_of_user() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM invitations WHERE invited_by = NEW.id;
    DELETE FROM reset_links WHERE made_by = NEW.id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER end_links_with_rights AFTER UPDATE OF is_admin, deactivated_at ON users
    FOR EACH ROW WHEN (OLD.is_admin AND NOT NEW.is_admin OR NEW.deactivated_at IS NOT NULL) EXECUTE FUNCTION end_links_of_user();
CREATE OR REPLACE TRIGGER end_links_with_password AFTER UPDATE OF password_hash ON users
    FOR EACH ROW EXECUTE FUNCTION end_links_of_user();

-- The boards that the user owns, and no other active user does.
CREATE OR REPLACE FUNCTION boards_owned_alone(_user_id bigint) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    SELECT m.board_id FROM members m
    WHERE m.user_id = _user_id AND m.role = 'owner' AND NOT EXISTS (
        SELECT FROM board_access other WHERE other.board_id = m.board_id AND other.role = 'owner' AND other.user_id <> _user_id
    )
$$;

-- The former owner stays one, so that reactivating them gives everything back.
CREATE OR REPLACE FUNCTION hand_over_boards(_credential_id bigint, _user_id bigint, _heir_id bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_admin_session(_credential_id, _user_id);
    IF lock_user(_user_id) THEN
        RAISE 'Only a deactivated account''s boards can be handed over.' USING ERRCODE = 'LW002';
    ELSIF NOT lock_user(_heir_id) THEN
        RAISE 'The new owner is deactivated.' USING ERRCODE = 'LW022';
    END IF;
    INSERT INTO members (board_id, user_id, role)
    SELECT board_id, _heir_id, 'owner' FROM boards_owned_alone(_user_id) AS board_id ORDER BY board_id
    ON CONFLICT (board_id, user_id) DO UPDATE SET role = 'owner';
END $$;

-- Keeps the admins' lists of people and invitations current.
CREATE OR REPLACE FUNCTION signal_admins() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY(SELECT id FROM users WHERE is_admin));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_admins AFTER INSERT OR UPDATE ON users EXECUTE FUNCTION signal_admins();
CREATE OR REPLACE TRIGGER signal_admins AFTER INSERT OR UPDATE OF expires_at OR DELETE ON invitations FOR EACH ROW EXECUTE FUNCTION signal_admins();
