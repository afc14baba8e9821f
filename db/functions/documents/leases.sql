-- Leases run on the database's clock, the only one that every instance shares.
CREATE OR REPLACE FUNCTION lease_expiry() RETURNS timestamptz LANGUAGE sql AS $$
    SELECT clock_timestamp() + interval '30 seconds'
$$;

-- Renews the lease that _token names or, if the canvas is free, takes a new one.
CREATE OR REPLACE FUNCTION take_lease(_actor bigint, _canvas_id bigint, _token text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_canvas(_actor, _canvas_id, 'editor');
BEGIN
    IF renew_lease(_actor, _canvas_id, _token) THEN
        RETURN;
    END IF;
    PERFORM refuse_if_leased(_canvas_id);
    DELETE FROM leases WHERE canvas_id = _canvas_id;
    INSERT INTO leases (canvas_id, holder_id, expires_at) VALUES (_canvas_id, _actor, lease_expiry());
    PERFORM send_signal(jsonb_build_object('board', _board_id, 'lease', _canvas_id));
END $$;

CREATE OR REPLACE FUNCTION renew_lease(_actor bigint, _canvas_id bigint, _token text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    UPDATE leases SET expires_at = lease_expiry()
    WHERE canvas_id = _canvas_id AND token = _token AND holder_id = _actor AND expires_at > clock_timestamp();
    RETURN FOUND;
END $$;

-- Releasing a lease that has already ended is no error, unless someone else now holds one.
CREATE OR REPLACE FUNCTION release_lease(_actor bigint, _canvas_id bigint, _token text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_canvas(_actor, _canvas_id, 'editor', _even_if_archived => true);
BEGIN
    DELETE FROM leases WHERE canvas_id = _canvas_id AND token = _token AND holder_id = _actor;
    IF FOUND THEN
        PERFORM send_signal(jsonb_build_object('board', _board_id, 'lease', _canvas_id));
    ELSE
        PERFORM refuse_if_leased(_canvas_id);
    END IF;
END $$;

-- The detail is JSON, for the problem's holder field.
CREATE OR REPLACE FUNCTION refuse_if_leased(_canvas_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _holder record;
BEGIN
    SELECT u.id, u.name, u.handle, u.picture_id INTO _holder
    FROM leases l JOIN users u ON u.id = l.holder_id
    WHERE l.canvas_id = _canvas_id AND l.expires_at > clock_timestamp();
    IF FOUND THEN
        RAISE '% is editing this canvas.', _holder.name USING ERRCODE = 'LW013', DETAIL = jsonb_build_object('holder', _holder);
    END IF;
END $$;
