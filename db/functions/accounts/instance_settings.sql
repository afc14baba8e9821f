-- Applies the settings present in _patch.
CREATE OR REPLACE FUNCTION edit_settings(_credential_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _new instance_settings;
BEGIN
    PERFORM authorize_admin_session(_credential_id);
    SELECT * INTO _new FROM instance_settings FOR NO KEY UPDATE;
    _new := jsonb_populate_record(_new, _patch);
    UPDATE instance_settings s SET
        require_second_factor = _new.require_second_factor,
        owners_invite_guests = _new.owners_invite_guests,
        public_links = _new.public_links
    WHERE s IS DISTINCT FROM _new;
END $$;

-- The settings decide what everyone's screens offer.
CREATE OR REPLACE FUNCTION signal_settings() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY(SELECT id FROM users WHERE deactivated_at IS NULL));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_settings AFTER UPDATE ON instance_settings FOR EACH ROW EXECUTE FUNCTION signal_settings();
