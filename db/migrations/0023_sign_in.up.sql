CREATE TABLE second_factors (
    user_id             bigint PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    sealed_key          bytea NOT NULL,
    last_step           bigint NOT NULL, -- the 30-second step of the last code that was accepted
    failures_drained_at timestamptz NOT NULL DEFAULT clock_timestamp(), -- a leaky bucket, as in sign_in_failures
    recovery_hashes     bytea[] NOT NULL -- of the recovery codes that have not been used
);

ALTER TABLE instance_settings ADD require_second_factor boolean NOT NULL DEFAULT false;

ALTER TABLE credentials
    ADD user_agent text NOT NULL DEFAULT '',
    ADD address    text NOT NULL DEFAULT '',
    -- The provider that a session came from.
    ADD issuer     text,
    -- A session waits for a second factor that is required, and an API token for its user to sign on again.
    ADD paused     boolean NOT NULL DEFAULT false;

ALTER TABLE identities
    ADD sealed_refresh_token bytea,
    ADD confirmed_at         timestamptz NOT NULL DEFAULT clock_timestamp(), -- by the provider
    ADD next_check_at        timestamptz NOT NULL DEFAULT clock_timestamp(),
    ADD lapsed               boolean NOT NULL DEFAULT false; -- the provider refused, or has been silent too long
CREATE INDEX identities_by_next_check ON identities (issuer, next_check_at) WHERE sealed_refresh_token IS NOT NULL;

-- Nothing says how older sessions began, so each that may have come from a provider gets one more day.
UPDATE credentials c SET issuer = i.issuer, expires_at = least(c.expires_at, now() + interval '1 day')
FROM identities i WHERE i.user_id = c.user_id AND c.kind = 'session';

DROP FUNCTION sign_on(text, text, bytea, interval);
