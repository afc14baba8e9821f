-- Null bytes leave the user without a picture. Returns the new picture's id.
CREATE OR REPLACE FUNCTION set_picture(_credential_id bigint, _media_type text, _bytes bytea) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := authorize_session(_credential_id);
    _old_id  bigint := (SELECT picture_id FROM users WHERE id = _user_id);
    _new_id  bigint;
BEGIN
    INSERT INTO pictures (media_type, bytes) SELECT _media_type, _bytes WHERE _bytes IS NOT NULL RETURNING id INTO _new_id;
    UPDATE users SET picture_id = _new_id WHERE id = _user_id;
    DELETE FROM pictures WHERE id = _old_id;
    RETURN _new_id;
END $$;
