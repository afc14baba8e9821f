-- Without _replace, a board that has a link keeps it, so two owners who ask at once get the same one.
CREATE OR REPLACE FUNCTION create_public_link(_actor bigint, _board_id bigint, _secret_hash bytea, _sealed_secret bytea, _replace boolean)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    -- The lock keeps a link from slipping past an admin who is forbidding them.
    IF NOT (SELECT public_links FROM instance_settings WHERE only_row FOR SHARE) THEN
        RAISE 'An admin has turned public links off.' USING ERRCODE = 'LW061';
    END IF;
    DELETE FROM public_links WHERE board_id = _board_id AND _replace;
    INSERT INTO public_links (board_id, secret_hash, sealed_secret, created_by) VALUES (_board_id, _secret_hash, _sealed_secret, _actor)
    ON CONFLICT (board_id) DO NOTHING;
END $$;

CREATE OR REPLACE FUNCTION revoke_public_link(_actor bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    DELETE FROM public_links WHERE board_id = _board_id;
END $$;

CREATE OR REPLACE FUNCTION end_public_links() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM public_links;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER end_public_links AFTER UPDATE OF public_links ON instance_settings
    FOR EACH ROW WHEN (NOT NEW.public_links) EXECUTE FUNCTION end_public_links();
