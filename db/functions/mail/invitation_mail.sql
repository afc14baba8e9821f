-- Refuses, so that invitations cannot be used to flood an address or to send mail in bulk.
CREATE OR REPLACE FUNCTION queue_invitation_mail(_invitation_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _invitation invitations;
BEGIN
    SELECT * INTO _invitation FROM invitations WHERE id = _invitation_id;
    IF recent_mails('invitation', _invitation.email, '1 day') >= 10 THEN
        RAISE '% has been sent 10 invitations in a day. Pass a link on yourself, or try tomorrow.', _invitation.email USING ERRCODE = 'LW009';
    ELSIF (SELECT count(*) FROM mails WHERE sender_id = _invitation.invited_by AND created_at > now() - interval '1 day') >= 500 THEN
        RAISE 'You can send 500 invitations in a day.' USING ERRCODE = 'LW009';
    END IF;
    INSERT INTO mails (kind, address, sender_id, invitation_id) VALUES ('invitation', _invitation.email, _invitation.invited_by, _invitation_id);
END $$;

-- Gives an invitation the secret of the mail that is being sent. Returns no row if that mail is no longer the invitation's.
CREATE OR REPLACE FUNCTION issue_mailed_invitation(_mail_id bigint, _secret_hash bytea) RETURNS SETOF bigint LANGUAGE plpgsql AS $$
BEGIN
    -- Locked first, so that the update sees a renewal that it had to wait for.
    PERFORM FROM invitations WHERE id = (SELECT invitation_id FROM mails WHERE id = _mail_id) FOR UPDATE;
    RETURN QUERY UPDATE invitations SET secret_hash = _secret_hash WHERE id = (SELECT invitation_id FROM mails WHERE id = _mail_id) RETURNING id;
END $$;
