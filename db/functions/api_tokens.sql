-- Takes the caller's credential, not the user: a token that could make another would outlive its own expiry.
CREATE OR REPLACE FUNCTION create_api_token(_credential_id bigint, _secret_hash bytea, _name text, _scope text, _expires_at timestamptz)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id  bigint;
    _token_id bigint;
BEGIN
    -- The lock makes a reset of the password either refuse this token or revoke it.
    SELECT u.id INTO _user_id FROM users u WHERE u.id = (SELECT user_id FROM credentials WHERE id = _credential_id) FOR SHARE;
    IF NOT EXISTS (SELECT FROM credentials WHERE id = _credential_id AND kind = 'session') THEN
        RAISE 'Sign in to make an API token. One token cannot make another.' USING ERRCODE = 'LW002';
    ELSIF _expires_at <= clock_timestamp() THEN
        RAISE 'The expiry must be in the future.' USING ERRCODE = 'LW003';
    ELSIF (SELECT count(*) FROM api_tokens WHERE user_id = _user_id) >= 200 THEN
        RAISE 'You can have at most 200 API tokens.' USING ERRCODE = 'LW009';
    END IF;

    INSERT INTO credentials (user_id, kind, name, secret_hash, expires_at)
    VALUES (_user_id, _scope, _name, _secret_hash, least(_expires_at, '9999-01-01Z'))
    RETURNING id INTO _token_id;
    RETURN _token_id;
END $$;
