-- Adds a job, so that some instance sends whatever is then due for this webhook.
CREATE OR REPLACE FUNCTION wake_webhook(_webhook_id bigint, _at timestamptz DEFAULT now()) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM enqueue_job('send_webhook', jsonb_build_object('webhook_id', _webhook_id), _at);
END $$;

-- Takes the delivery that has been due longest, unless one is being sent: then its sender will come
-- back for the rest. So a receiver, however slow, occupies one worker among all instances.
CREATE OR REPLACE FUNCTION claim_delivery(_webhook_id bigint, _public_url text) RETURNS SETOF webhook_deliveries LANGUAGE plpgsql AS $$
BEGIN
    -- pause_webhooks_of_former_owner cannot see a webhook that was being added or changed at that moment.
    PERFORM pause_if_unvouched(_webhook_id);
    PERFORM FROM webhooks WHERE id = _webhook_id AND NOT paused AND (held_until > now()) IS NOT TRUE FOR NO KEY UPDATE;
    IF NOT FOUND OR EXISTS (SELECT FROM webhook_deliveries WHERE webhook_id = _webhook_id AND claimed_until > now()) THEN
        RETURN;
    END IF;
    RETURN QUERY
    UPDATE webhook_deliveries SET claimed_until = now() + interval '30 seconds', attempts = attempts + 1,
        event = CASE attempts WHEN 0 THEN with_addresses(event, _public_url) ELSE event END -- once, so that every attempt has the same body
    WHERE id = (
        SELECT id FROM webhook_deliveries WHERE webhook_id = _webhook_id AND next_attempt_at <= now()
          -- Deleting a card makes its deliveries ahead of the cursor. They wait for the earlier events of other cards.
          AND ((event #>> '{data,board,rev}')::bigint > (SELECT rev FROM record_cursors WHERE webhook_id = _webhook_id)) IS NOT TRUE
        ORDER BY next_attempt_at, id LIMIT 1
    )
    RETURNING *;
END $$;

-- _error is null for a success, and _retry_after is what the receiver at _sealed_url asked for, if anything.
-- A sender that outlasted its claim and was replaced changes nothing.
CREATE OR REPLACE FUNCTION finish_delivery(
    _delivery_id bigint, _attempt integer, _sealed_url bytea, _status integer, _error text, _retry_after interval, _duration_ms integer
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _max_attempts constant integer := 12;
    _hook         webhooks;
    _held_until   timestamptz;
    _gone         boolean := false;
    _retry_at     timestamptz;
BEGIN
    SELECT * INTO _hook FROM webhooks WHERE id = (SELECT webhook_id FROM webhook_deliveries WHERE id = _delivery_id) FOR NO KEY UPDATE;
    -- What a former address answered says nothing of the present one.
    IF _hook.sealed_url = _sealed_url THEN
        _held_until := now() + nullif(_retry_after, '0');
        _gone := _status IS NOT DISTINCT FROM 410;
    END IF;
    IF _error IS NOT NULL AND _attempt < _max_attempts THEN
        _retry_at := CASE WHEN _gone THEN now() ELSE
            greatest(_held_until, now() + least(interval '5 seconds' * 4 ^ (_attempt - 1), interval '6 hours') * (0.9 + random() / 5)) END;
    END IF;

    UPDATE webhook_deliveries
    SET (claimed_until, attempted_at, status, error, duration_ms) = (NULL, now(), _status, _error, _duration_ms),
        next_attempt_at = CASE WHEN event ->> 'type' <> 'webhook.test' THEN _retry_at END
    WHERE id = _delivery_id AND attempts = _attempt
    RETURNING next_attempt_at INTO _retry_at;
    IF NOT FOUND THEN
        RETURN;
    END IF;

    UPDATE webhooks SET failure = coalesce(_error, ''), held_until = _held_until
    WHERE id = _hook.id AND sealed_url = _sealed_url AND (failure, held_until) IS DISTINCT FROM (coalesce(_error, ''), _held_until);
    IF _gone THEN
        UPDATE webhooks SET paused = true, pause_reason = 'The receiver answered 410, which says that the address is gone for good.'
        WHERE id = _hook.id AND NOT paused;
    END IF;
    PERFORM wake_webhook(_hook.id, at) FROM (SELECT _retry_at UNION SELECT _held_until) AS due (at) WHERE at IS NOT NULL;
END $$;
