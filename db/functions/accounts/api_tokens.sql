CREATE OR REPLACE FUNCTION create_api_token(
    _credential_id bigint, _secret_hash bytea, _name text, _scope text, _expires_at timestamptz, _board_ids bigint[]
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id  bigint;
    _token_id bigint;
BEGIN
    -- The lock makes a reset of the password either refuse this token or revoke it.
    PERFORM FROM users WHERE id = (SELECT user_id FROM credentials WHERE id = _credential_id) FOR SHARE;
    _user_id := authorize_session(_credential_id);
    IF _expires_at <= clock_timestamp() THEN
        RAISE 'The expiry must be in the future.' USING ERRCODE = 'LW003';
    ELSIF NOT _board_ids <@ ARRAY(SELECT board_id FROM board_access WHERE user_id = _user_id) THEN
        RAISE 'A token can be limited only to boards that you are on.' USING ERRCODE = 'LW003';
    ELSIF (SELECT count(*) FROM api_tokens WHERE user_id = _user_id) >= 200 THEN
        RAISE 'You can have at most 200 API tokens.' USING ERRCODE = 'LW009';
    END IF;

    INSERT INTO credentials (user_id, kind, name, secret_hash, expires_at, board_ids)
    VALUES (_user_id, _scope, _name, _secret_hash, least(_expires_at, '9999-01-01Z'), _board_ids)
    RETURNING id INTO _token_id;
    RETURN _token_id;
END $$;

CREATE OR REPLACE FUNCTION revoke_api_token(_credential_id bigint, _token_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := authorize_session(_credential_id);
BEGIN
    DELETE FROM credentials WHERE id = _token_id AND user_id = _user_id AND kind IN ('read', 'write');
    IF NOT FOUND THEN
        RAISE 'There is no such token.' USING ERRCODE = 'LW001';
    END IF;
END $$;
