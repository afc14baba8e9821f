CREATE OR REPLACE FUNCTION create_invitation(_credential_id bigint, _secret_hash bytea, _board_id bigint, _role board_role)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _actor         bigint := authorize_admin_session(_credential_id);
    _invitation_id bigint;
BEGIN
    IF _board_id IS NOT NULL THEN
        PERFORM authorize(_actor, _board_id, 'owner');
    END IF;
    INSERT INTO invitations (secret_hash, invited_by, board_id, role) VALUES (_secret_hash, _actor, _board_id, _role)
    RETURNING id INTO _invitation_id;
    RETURN _invitation_id;
END $$;

CREATE OR REPLACE FUNCTION withdraw_invitation(_credential_id bigint, _invitation_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_admin_session(_credential_id);
    DELETE FROM invitations WHERE id = _invitation_id;
    IF NOT FOUND THEN
        RAISE 'There is no such invitation.' USING ERRCODE = 'LW001';
    END IF;
END $$;

-- Uses up the invitation, and returns the new user.
CREATE OR REPLACE FUNCTION accept_invitation(_secret_hash bytea, _email text, _name text, _password_hash text)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _invitation record;
    _user_id    bigint;
BEGIN
    SELECT * INTO _invitation FROM open_invitations WHERE secret_hash = _secret_hash;
    IF NOT FOUND THEN
        RAISE 'This link has been used, withdrawn or has expired. Ask for a new one.' USING ERRCODE = 'LW010';
    END IF;
    DELETE FROM invitations WHERE id = _invitation.id;

    _user_id := create_user(_email, _name, _password_hash, _is_admin => _invitation.invited_by IS NULL);
    IF _invitation.board_id IS NOT NULL THEN
        INSERT INTO members (board_id, user_id, role) VALUES (_invitation.board_id, _user_id, _invitation.role);
    END IF;
    RETURN _user_id;
END $$;

-- For someone who turns out to have an account. The invitation is used up only if it puts them on a board.
CREATE OR REPLACE FUNCTION join_invited_board(_secret_hash bytea, _user_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO members (board_id, user_id, role)
    SELECT i.board_id, u.id, i.role FROM open_invitations i, users u
    WHERE i.secret_hash = _secret_hash AND i.board_id IS NOT NULL AND u.id = _user_id AND u.deactivated_at IS NULL
    ON CONFLICT DO NOTHING;
    IF FOUND THEN
        DELETE FROM invitations WHERE secret_hash = _secret_hash;
    END IF;
END $$;

-- For someone who follows the link while signed in. Returns the board.
CREATE OR REPLACE FUNCTION accept_invitation_as_user(_credential_id bigint, _secret_hash bytea) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id  bigint := authorize_session(_credential_id);
    _board_id bigint;
BEGIN
    SELECT board_id INTO _board_id FROM open_invitations WHERE secret_hash = _secret_hash;
    IF NOT FOUND THEN
        RAISE 'This link has been used, withdrawn or has expired. Ask for a new one.' USING ERRCODE = 'LW010';
    ELSIF _board_id IS NULL THEN
        RAISE 'This link is only for a new account. It leads to no board.' USING ERRCODE = 'LW003';
    END IF;
    PERFORM join_invited_board(_secret_hash, _user_id);
    RETURN _board_id;
END $$;
