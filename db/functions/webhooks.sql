CREATE OR REPLACE FUNCTION create_webhook(_actor bigint, _board_id bigint, _url text, _secret text)
RETURNS webhooks LANGUAGE plpgsql AS $$
DECLARE
    _webhook webhooks;
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    INSERT INTO webhooks (board_id, url, secret) VALUES (_board_id, _url, _secret) RETURNING * INTO _webhook;
    RETURN _webhook;
END $$;

CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON webhooks
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(10);

-- An archived board may still have deliveries waiting, so its webhooks can still be stopped.
CREATE OR REPLACE FUNCTION authorize_webhook(_actor bigint, _webhook_id bigint, _noun text DEFAULT 'webhook')
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, (SELECT board_id FROM webhooks WHERE id = _webhook_id), 'owner', _noun, _even_if_archived => true);
END $$;

-- Null leaves a field alone.
CREATE OR REPLACE FUNCTION edit_webhook(_actor bigint, _webhook_id bigint, _url text, _paused boolean)
RETURNS SETOF webhooks LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_webhook(_actor, _webhook_id);
    IF NOT _paused THEN
        PERFORM wake_webhook(_webhook_id);
    END IF;
    RETURN QUERY
    UPDATE webhooks SET url = coalesce(_url, url), paused = coalesce(_paused, paused) WHERE id = _webhook_id RETURNING *;
END $$;

CREATE OR REPLACE FUNCTION delete_webhook(_actor bigint, _webhook_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_webhook(_actor, _webhook_id);
    DELETE FROM webhooks WHERE id = _webhook_id;
END $$;

CREATE OR REPLACE FUNCTION redeliver(_actor bigint, _delivery_id bigint) RETURNS SETOF webhook_deliveries LANGUAGE plpgsql AS $$
DECLARE
    _webhook_id bigint := (SELECT webhook_id FROM webhook_deliveries WHERE id = _delivery_id);
BEGIN
    PERFORM authorize_webhook(_actor, _webhook_id, 'delivery');
    PERFORM wake_webhook(_webhook_id);
    RETURN QUERY UPDATE webhook_deliveries SET next_attempt_at = now() WHERE id = _delivery_id RETURNING *;
END $$;
