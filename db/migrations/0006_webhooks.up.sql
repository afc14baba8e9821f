CREATE TABLE webhooks (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id   bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    url        text NOT NULL,
    sealed_secret bytea NOT NULL, -- not hashed, since we sign with it
    paused     boolean NOT NULL DEFAULT false,
    pause_reason text NOT NULL DEFAULT '', -- for people, if it paused by itself
    vouched_by bigint NOT NULL REFERENCES users, -- the owner who answers for the address
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX webhooks_by_board ON webhooks (board_id);

-- One event for one webhook: both the outbox and the log. Board writes insert here and
-- never read, so they do not conflict over it.
CREATE TABLE webhook_deliveries (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    webhook_id      bigint NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    message_id      text NOT NULL DEFAULT 'msg_' || replace(gen_random_uuid()::text, '-', ''),
    event           jsonb NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT now(),
    next_attempt_at timestamptz DEFAULT now(), -- null once it is delivered or given up
    claimed_until   timestamptz,               -- set while an instance is sending it
    attempts        integer NOT NULL DEFAULT 0,
    -- The rest describe the last attempt that ended.
    attempted_at    timestamptz,
    status          integer,
    error           text,
    duration_ms     integer
);
CREATE INDEX webhook_deliveries_by_webhook ON webhook_deliveries (webhook_id, id);
CREATE INDEX webhook_deliveries_waiting ON webhook_deliveries (webhook_id, next_attempt_at, id) WHERE next_attempt_at IS NOT NULL;
CREATE INDEX webhook_deliveries_claimed ON webhook_deliveries (webhook_id, claimed_until) WHERE claimed_until IS NOT NULL;
CREATE INDEX webhook_deliveries_by_age ON webhook_deliveries (created_at);
