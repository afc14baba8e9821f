-- Invites each address with the hash at its place, or adds the account that has it. Returns an outcome for each, in order.
CREATE OR REPLACE FUNCTION invite_addresses(
    _credential_id bigint, _emails text[], _secret_hashes bytea[], _board_id bigint, _role board_role, _team_id bigint, _maintainer boolean,
    _is_guest boolean, _by_mail boolean
) RETURNS TABLE (outcome text, invitation_id bigint) LANGUAGE plpgsql AS $$
DECLARE
    _actor bigint := authorize_invitation(_credential_id, _board_id, _team_id, _role, _is_guest);
    _user  users;
BEGIN
    FOR _i IN 1..cardinality(_emails) LOOP
        SELECT * INTO _user FROM users WHERE lower(email) = lower(_emails[_i]);
        invitation_id := NULL;
        IF NOT FOUND THEN
            DELETE FROM invitations
            WHERE lower(email) = lower(_emails[_i]) AND invited_by = _actor AND (board_id, team_id) IS NOT DISTINCT FROM (_board_id, _team_id);
            INSERT INTO invitations (secret_hash, invited_by, email, board_id, role, team_id, maintainer, is_guest)
            VALUES (_secret_hashes[_i], _actor, _emails[_i], _board_id, _role, _team_id, _maintainer, _is_guest)
            RETURNING 'invited', id INTO outcome, invitation_id;
            PERFORM queue_invitation_mail(invitation_id) WHERE _by_mail;
        ELSIF _user.deactivated_at IS NOT NULL THEN
            outcome := 'deactivated';
        ELSIF _user.is_guest AND NOT _is_guest THEN
            -- A guest who came by a link chose their own address, which may be that of the colleague who is meant.
            outcome := 'guest';
        ELSIF add_invited_user(_user.id, _board_id, _role, _team_id, _maintainer) THEN
            outcome := 'added';
            INSERT INTO mails (kind, address, user_id, sender_id, board_id, team_id)
            SELECT 'added', _user.email, _user.id, _actor, _board_id, _team_id
            WHERE _by_mail AND _user.id <> _actor AND recent_mails('added', _user.email, '1 day') < 10;
        ELSE
            outcome := 'member';
        END IF;
        RETURN NEXT;
    END LOOP;

    IF (SELECT count(*) FROM invitations WHERE invited_by = _actor AND expires_at > now()) > 500 THEN
        RAISE 'You can have at most 500 open invitations.' USING ERRCODE = 'LW009';
    END IF;
    PERFORM wake_mail() WHERE _by_mail;
END $$;
