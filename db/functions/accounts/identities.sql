-- An identity reaches an account in three ways: by making it, by its password, or by its reset link. Never by
-- its address, even one that the provider has verified, because the account's own was only typed.

-- Makes an account for an identity that has none. _admitted says that it needs no invitation.
CREATE OR REPLACE FUNCTION join_by_identity(
    _issuer text, _subject text, _email text, _name text, _invitation_hash bytea, _admitted boolean
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := (SELECT user_id FROM identities WHERE issuer = _issuer AND subject = _subject);
BEGIN
    IF _user_id IS NOT NULL THEN
        IF _invitation_hash IS NOT NULL THEN
            PERFORM join_invited_board(_invitation_hash, _user_id);
        END IF;
        RETURN;
    ELSIF _invitation_hash IS NULL AND NOT _admitted THEN
        RAISE 'No account is connected to this sign-on. If you are new here, ask an admin for an invitation.' USING ERRCODE = 'LW023';
    ELSIF _email = '' THEN
        RAISE 'The provider did not give your email address, which a new account needs.' USING ERRCODE = 'LW023';
    ELSIF _invitation_hash IS NULL THEN
        _user_id := create_user(_email, left(_name, 200), '', _is_admin => false);
    ELSE
        _user_id := accept_invitation(_invitation_hash, _email, left(_name, 200), '');
    END IF;
    PERFORM act_as(_user_id);
    INSERT INTO identities (issuer, subject, user_id) VALUES (_issuer, _subject, _user_id);
END $$;

-- It cannot replace an identity, or an old password would be a way round the provider.
CREATE OR REPLACE FUNCTION connect_by_password(_issuer text, _subject text, _user_id bigint, _hash_digest bytea)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM lock_user_by_password(_user_id, _hash_digest), act_as(_user_id);
    INSERT INTO identities (issuer, subject, user_id)
    SELECT _issuer, _subject, _user_id EXCEPT SELECT issuer, subject, user_id FROM identities WHERE user_id = _user_id;
END $$;

-- Leaves the identity as the account's only way in. Taking it from a deactivated account is how an admin
-- mends a second account that was made by mistake.
CREATE OR REPLACE FUNCTION connect_by_reset_link(_issuer text, _subject text, _secret_hash bytea)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint;
BEGIN
    IF EXISTS (SELECT FROM reset_links WHERE secret_hash = _secret_hash AND made_by IS NULL) THEN
        RAISE 'A link from Forgot password can only set a password.' USING ERRCODE = 'LW021';
    END IF;
    _user_id := use_reset_link(_secret_hash, _password_hash => '');
    DELETE FROM identities i USING users u
    WHERE i.issuer = _issuer AND i.subject = _subject AND u.id = i.user_id AND u.deactivated_at IS NOT NULL;
    INSERT INTO identities (issuer, subject, user_id) VALUES (_issuer, _subject, _user_id);
END $$;
