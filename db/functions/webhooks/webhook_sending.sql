-- Adds a job, so that some instance sends whatever is then due for this webhook.
CREATE OR REPLACE FUNCTION wake_webhook(_webhook_id bigint, _at timestamptz DEFAULT now()) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM enqueue_job('send_webhook', jsonb_build_object('webhook_id', _webhook_id), _at);
END $$;

-- Takes the delivery that has been due longest, unless one is being sent: then its sender will come
-- back for the rest. So a receiver, however slow, occupies one worker among all instances.
CREATE OR REPLACE FUNCTION claim_delivery(_webhook_id bigint) RETURNS SETOF webhook_deliveries LANGUAGE plpgsql AS $$
BEGIN
    -- pause_webhooks_of_former_owner cannot see a webhook that was being added or changed at that moment.
    PERFORM pause_if_unvouched(_webhook_id);
    PERFORM FROM webhooks WHERE id = _webhook_id AND NOT paused FOR NO KEY UPDATE;
    IF NOT FOUND OR EXISTS (SELECT FROM webhook_deliveries WHERE webhook_id = _webhook_id AND claimed_until > now()) THEN
        RETURN;
    END IF;
    RETURN QUERY
    UPDATE webhook_deliveries SET claimed_until = now() + interval '30 seconds', attempts = attempts + 1
    WHERE id = (
        SELECT id FROM webhook_deliveries WHERE webhook_id = _webhook_id AND next_attempt_at <= now()
          -- Deleting a card makes its deliveries ahead of the cursor. They wait for the earlier events of other cards.
          AND ((event #>> '{data,board,rev}')::bigint > (SELECT rev FROM record_cursors WHERE webhook_id = _webhook_id)) IS NOT TRUE
        ORDER BY next_attempt_at, id LIMIT 1
    )
    RETURNING *;
END $$;

-- _error is null for a success. A sender that outlasted its claim and was replaced changes nothing.
CREATE OR REPLACE FUNCTION finish_delivery(_delivery_id bigint, _attempt integer, _status integer, _error text, _duration_ms integer)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _max_attempts constant integer := 12;
    _retry_at     timestamptz;
    _webhook_id   bigint;
BEGIN
    IF _error IS NOT NULL AND _attempt < _max_attempts THEN
        _retry_at := now() + least(interval '5 seconds' * 4 ^ (_attempt - 1), interval '6 hours') * (0.9 + random() / 5);
    END IF;
    UPDATE webhook_deliveries
    SET (claimed_until, next_attempt_at, attempted_at, status, error, duration_ms) = (NULL, _retry_at, now(), _status, _error, _duration_ms)
    WHERE id = _delivery_id AND attempts = _attempt
    RETURNING webhook_id INTO _webhook_id;
    IF FOUND AND _retry_at IS NOT NULL THEN
        PERFORM wake_webhook(_webhook_id, _retry_at);
    END IF;
END $$;
