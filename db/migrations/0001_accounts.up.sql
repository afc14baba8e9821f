-- Other logins on this database must not be able to call our commands.
ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC;

-- Random values that all instances share. Any database login may LISTEN and take
-- advisory locks, so the channel's name and the lock keys must not be guessable.
CREATE TABLE secrets (
    only_row    boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    signing_key bytea NOT NULL DEFAULT uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()),
    channel     text  NOT NULL DEFAULT 'laneway_' || replace(gen_random_uuid()::text, '-', ''),
    lock_salt   text  NOT NULL DEFAULT gen_random_uuid()::text
);
INSERT INTO secrets DEFAULT VALUES;

CREATE TABLE users (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    email          text NOT NULL CONSTRAINT users_email_valid CHECK (email ~ '^[^@\s]+@[^@\s]+$' AND length(email) <= 254),
    name           text NOT NULL CONSTRAINT users_name_valid CHECK (name ~ '\S' AND length(name) <= 200),
    handle         text NOT NULL UNIQUE, -- what follows the @ in a mention
    password_hash  text NOT NULL, -- empty for an account with no password
    is_admin       boolean NOT NULL DEFAULT false,
    created_at     timestamptz NOT NULL DEFAULT clock_timestamp(),
    deactivated_at timestamptz
);
CREATE UNIQUE INDEX users_email_key ON users (lower(email));

-- Who a user is to a single sign-on provider. Addresses change hands, so they are no part of it.
CREATE TABLE identities (
    issuer  text NOT NULL,
    subject text NOT NULL,
    user_id bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    CONSTRAINT identities_one_user PRIMARY KEY (issuer, subject),
    CONSTRAINT identities_one_per_user UNIQUE (user_id, issuer)
);

CREATE TABLE reset_links (
    user_id     bigint PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    secret_hash bytea NOT NULL UNIQUE,
    made_by     bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    expires_at  timestamptz NOT NULL DEFAULT clock_timestamp() + interval '24 hours'
);

-- A sign-in's session, or an API token that may read or write. Every request looks its row
-- up, so deleting the row revokes it at once.
CREATE TABLE credentials (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    user_id      bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    kind         text NOT NULL DEFAULT 'session' CHECK (kind IN ('session', 'read', 'write')),
    name         text NOT NULL DEFAULT '' CONSTRAINT credentials_name_valid CHECK (kind = 'session' OR name ~ '\S'),
    secret_hash  bytea NOT NULL UNIQUE,
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    last_used_at timestamptz,
    expires_at   timestamptz NOT NULL -- in the year 9999 for a token that does not expire
);
CREATE INDEX credentials_by_user ON credentials (user_id);

-- Leaky buckets of failed sign-ins. Each failure pushes drained_at further out.
CREATE TABLE sign_in_failures (
    bucket     bytea PRIMARY KEY,
    drained_at timestamptz NOT NULL
);

CREATE TABLE idempotency_keys (
    user_id      bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    key          text NOT NULL,
    request_hash bytea NOT NULL,
    reply        jsonb, -- null only inside the transaction that claims the key
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (user_id, key)
);
