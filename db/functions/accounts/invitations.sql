-- An admin may invite anyone. If the instance allows it, a board's owner may invite guests to it. Returns the actor,
-- whose row is locked as authorize_admin_session locks it.
CREATE OR REPLACE FUNCTION authorize_invitation(_credential_id bigint, _board_id bigint, _team_id bigint, _role board_role, _is_guest boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _actor bigint;
BEGIN
    PERFORM lock_user(user_id) FROM credentials WHERE id = _credential_id;
    _actor := authorize_session(_credential_id);
    IF NOT (_is_guest AND _board_id IS NOT NULL AND (SELECT owners_invite_guests FROM instance_settings WHERE only_row)) THEN
        PERFORM authorize_admin_session(_credential_id);
    END IF;
    IF _board_id IS NOT NULL THEN
        PERFORM authorize(_actor, _board_id, 'owner');
    END IF;
    IF _is_guest AND (_team_id IS NOT NULL OR _role = 'owner') THEN
        RAISE 'A guest cannot own a board or be on a team.' USING ERRCODE = 'LW003';
    ELSIF _team_id IS NOT NULL THEN
        PERFORM authorize_team(_actor, _team_id);
    END IF;
    RETURN _actor;
END $$;

CREATE OR REPLACE FUNCTION create_invitation(
    _credential_id bigint, _secret_hash bytea, _board_id bigint, _role board_role, _team_id bigint, _maintainer boolean, _is_guest boolean
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _actor bigint := authorize_invitation(_credential_id, _board_id, _team_id, _role, _is_guest);
BEGIN
    INSERT INTO invitations (secret_hash, invited_by, board_id, role, team_id, maintainer, is_guest)
    VALUES (_secret_hash, _actor, _board_id, _role, _team_id, _maintainer, _is_guest);
END $$;

-- Gives the sender's invitation a new link and another week. A mail replaces that link with its own as it is sent.
CREATE OR REPLACE FUNCTION renew_invitation(_credential_id bigint, _invitation_id bigint, _secret_hash bytea, _by_mail boolean)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _invitation invitations := authorize_open_invitation(_credential_id, _invitation_id);
BEGIN
    IF _invitation.invited_by IS DISTINCT FROM authorize_session(_credential_id) THEN
        RAISE 'Only its sender can renew an invitation. Make one of your own.' USING ERRCODE = 'LW002';
    ELSIF _by_mail AND _invitation.email IS NULL THEN
        RAISE 'This invitation has no address to send it to.' USING ERRCODE = 'LW003';
    END IF;
    UPDATE invitations SET secret_hash = _secret_hash, expires_at = DEFAULT WHERE id = _invitation_id;
    UPDATE mails SET invitation_id = NULL WHERE invitation_id = _invitation_id;
    IF _by_mail THEN
        PERFORM queue_invitation_mail(_invitation_id), wake_mail();
    END IF;
END $$;

CREATE OR REPLACE FUNCTION withdraw_invitation(_credential_id bigint, _invitation_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_open_invitation(_credential_id, _invitation_id);
    DELETE FROM invitations WHERE id = _invitation_id;
END $$;

-- For admins, and for the owners of the invitation's board. Returns the invitation.
CREATE OR REPLACE FUNCTION authorize_open_invitation(_credential_id bigint, _invitation_id bigint) RETURNS invitations LANGUAGE plpgsql AS $$
DECLARE
    _invitation invitations;
BEGIN
    IF NOT is_active_owner(authorize_session(_credential_id), (SELECT board_id FROM invitations WHERE id = _invitation_id)) THEN
        PERFORM authorize_admin_session(_credential_id);
    END IF;
    SELECT * INTO _invitation FROM invitations i WHERE id = _invitation_id AND EXISTS (SELECT FROM open_invitations WHERE id = i.id) FOR UPDATE;
    IF NOT FOUND THEN
        RAISE 'There is no such invitation.' USING ERRCODE = 'LW001';
    END IF;
    RETURN _invitation;
END $$;

-- Uses up the invitation, and returns the new user. One who signs on has the address that their provider gives.
CREATE OR REPLACE FUNCTION accept_invitation(_secret_hash bytea, _email text, _name text, _password_hash text)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _invitation record;
    _user_id    bigint;
BEGIN
    SELECT * INTO _invitation FROM open_invitations WHERE secret_hash = _secret_hash;
    IF NOT FOUND THEN
        RAISE 'This link has been used, withdrawn or has expired. Ask for a new one.' USING ERRCODE = 'LW010';
    ELSIF lower(_email) <> lower(_invitation.email) AND _password_hash <> '' THEN
        RAISE 'This invitation is for %. Use that address, or ask for another invitation.', _invitation.email USING ERRCODE = 'LW003';
    END IF;

    _user_id := create_user(_email, _name, _password_hash, _is_admin => _invitation.invited_by IS NULL);
    PERFORM use_up_link('invitations', _secret_hash, _user_id);
    UPDATE users SET is_guest = true WHERE id = _user_id AND _invitation.is_guest;
    PERFORM add_invited_user(_user_id, _invitation.board_id, _invitation.role, _invitation.team_id, _invitation.maintainer);
    RETURN _user_id;
END $$;

-- Either place may be null. Returns whether the user was new to one of them.
CREATE OR REPLACE FUNCTION add_invited_user(_user_id bigint, _board_id bigint, _role board_role, _team_id bigint, _maintainer boolean)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _added boolean := false;
BEGIN
    IF _board_id IS NOT NULL THEN
        _added := add_member(_board_id, _user_id, _role);
    END IF;
    IF _team_id IS NOT NULL THEN
        INSERT INTO team_members (team_id, user_id, maintainer) VALUES (_team_id, _user_id, _maintainer) ON CONFLICT DO NOTHING;
        _added := _added OR FOUND;
    END IF;
    RETURN _added;
END $$;

-- For someone who turns out to have an account. The invitation is used up only if it puts them on a board or a team.
CREATE OR REPLACE FUNCTION join_invited_board(_secret_hash bytea, _user_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM act_as(_user_id);
    IF (SELECT add_invited_user(u.id, i.board_id, i.role, i.team_id, i.maintainer) FROM open_invitations i, users u
        WHERE i.secret_hash = _secret_hash AND u.id = _user_id AND u.deactivated_at IS NULL) THEN
        PERFORM use_up_link('invitations', _secret_hash, _user_id);
    END IF;
END $$;

-- For someone who follows the link while signed in. Returns the board, or null if it is only for a team.
CREATE OR REPLACE FUNCTION accept_invitation_as_user(_credential_id bigint, _secret_hash bytea) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id    bigint := authorize_session(_credential_id);
    _invitation record;
BEGIN
    SELECT board_id, team_id INTO _invitation FROM open_invitations WHERE secret_hash = _secret_hash;
    IF NOT FOUND THEN
        RAISE 'This link has been used, withdrawn or has expired. Ask for a new one.' USING ERRCODE = 'LW010';
    ELSIF _invitation.board_id IS NULL AND _invitation.team_id IS NULL THEN
        RAISE 'This link is only for a new account. It leads to no board.' USING ERRCODE = 'LW003';
    END IF;
    PERFORM join_invited_board(_secret_hash, _user_id);
    RETURN _invitation.board_id;
END $$;

-- Keeps the lists of a board's invitations current.
CREATE OR REPLACE FUNCTION signal_owners_of_invitation() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY(SELECT user_id FROM board_access WHERE board_id = coalesce(NEW.board_id, OLD.board_id) AND role = 'owner'));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_owners AFTER INSERT OR UPDATE OF expires_at OR DELETE ON invitations
    FOR EACH ROW EXECUTE FUNCTION signal_owners_of_invitation();
