CREATE OR REPLACE FUNCTION create_webhook(
    _actor bigint, _board_id bigint, _url text, _sealed_url bytea, _format text, _events text[], _sealed_secret bytea
) RETURNS webhooks LANGUAGE plpgsql AS $$
DECLARE
    _webhook webhooks;
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    INSERT INTO webhooks (board_id, url, sealed_url, format, events, sealed_secret, vouched_by)
    VALUES (_board_id, _url, _sealed_url, _format, _events, _sealed_secret, _actor) RETURNING * INTO _webhook;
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

-- Null leaves a field alone, and an address is given only if it is new. The actor then becomes responsible for the webhook,
-- as on resuming it when no owner is responsible for it.
CREATE OR REPLACE FUNCTION edit_webhook(
    _actor bigint, _webhook_id bigint, _url text, _sealed_url bytea, _format text, _events text[], _paused boolean
) RETURNS SETOF webhooks LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_webhook(_actor, _webhook_id);
    IF _events IS NOT NULL THEN
        PERFORM catch_up_webhook(_webhook_id); -- what has happened so far goes by the earlier choice
    END IF;
    PERFORM wake_webhook(_webhook_id);
    RETURN QUERY
    UPDATE webhooks SET url = coalesce(_url, url), sealed_url = coalesce(_sealed_url, sealed_url),
        format = coalesce(_format, format), events = coalesce(_events, events), paused = coalesce(_paused, paused),
        held_until = CASE WHEN _url IS NOT NULL THEN NULL ELSE held_until END,
        failure = CASE WHEN _url IS NOT NULL THEN '' ELSE failure END,
        pause_reason = CASE WHEN NOT _paused THEN '' ELSE pause_reason END,
        vouched_by = CASE WHEN _url IS NOT NULL OR NOT _paused AND NOT is_active_owner(vouched_by, board_id) THEN _actor ELSE vouched_by END
    WHERE id = _webhook_id RETURNING *;
END $$;

-- Pauses a webhook whose responsible owner is no longer one. The address may be that person's own, and must not go on
-- receiving what they can no longer read.
CREATE OR REPLACE FUNCTION pause_if_unvouched(_webhook_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE webhooks w SET paused = true, pause_reason = format('%s, who answered for its address, %s.', u.name,
        CASE WHEN u.deactivated_at IS NULL THEN 'stopped being an owner of the board' ELSE 'was deactivated' END)
    FROM users u
    WHERE w.id = _webhook_id AND u.id = w.vouched_by AND NOT w.paused AND NOT is_active_owner(w.vouched_by, w.board_id);
END $$;

CREATE OR REPLACE FUNCTION pause_webhooks_of_former_owner() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'users' THEN
        PERFORM pause_if_unvouched(id) FROM webhooks WHERE vouched_by = OLD.id;
    ELSE
        PERFORM pause_if_unvouched(id) FROM webhooks WHERE board_id = OLD.board_id AND vouched_by = OLD.user_id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER pause_webhooks AFTER UPDATE OR DELETE ON members
    FOR EACH ROW WHEN (OLD.role = 'owner') EXECUTE FUNCTION pause_webhooks_of_former_owner();
CREATE OR REPLACE TRIGGER pause_webhooks AFTER UPDATE OF deactivated_at ON users
    FOR EACH ROW WHEN (NEW.deactivated_at IS NOT NULL) EXECUTE FUNCTION pause_webhooks_of_former_owner();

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

-- The made-up card lets a receiver read a test as it reads any other event.
CREATE OR REPLACE FUNCTION test_webhook(_actor bigint, _webhook_id bigint) RETURNS SETOF webhook_deliveries LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_webhook(_actor, _webhook_id);
    PERFORM wake_webhook(_webhook_id);
    RETURN QUERY
    INSERT INTO webhook_deliveries (webhook_id, event)
    SELECT w.id, jsonb_build_object('type', 'webhook.test', 'timestamp', now(), 'data', jsonb_build_object(
        'board', jsonb_build_object('id', b.id, 'name', b.name, 'rev', b.rev),
        'actor', jsonb_build_object('id', u.id, 'name', u.name),
        'card', jsonb_build_object('id', 0, 'number', 0, 'title', 'A test from Laneway')))
    FROM webhooks w JOIN boards b ON b.id = w.board_id JOIN users u ON u.id = _actor
    WHERE w.id = _webhook_id FOR KEY SHARE OF w
    RETURNING *;
END $$;
