-- Migrations share a transaction, in which a new label cannot be used: only function bodies may name it.
ALTER TYPE board_role ADD VALUE 'commenter' AFTER 'viewer';

ALTER TABLE users ADD is_guest boolean NOT NULL DEFAULT false;
ALTER TABLE users ADD CONSTRAINT users_guest_is_no_admin CHECK (NOT (is_guest AND is_admin));
DROP FUNCTION edit_account(bigint, bigint, text, boolean, boolean);

-- What admins choose for the whole instance.
CREATE TABLE instance_settings (
    only_row     boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    public_links boolean NOT NULL DEFAULT true
);
INSERT INTO instance_settings DEFAULT VALUES;

-- A link that is replaced gets a new row, and so a new id.
CREATE TABLE public_links (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id      bigint NOT NULL UNIQUE REFERENCES boards ON DELETE CASCADE,
    secret_hash   bytea NOT NULL UNIQUE,
    sealed_secret bytea NOT NULL, -- so that owners can copy the link again
    created_by    bigint NOT NULL REFERENCES users,
    created_at    timestamptz NOT NULL DEFAULT clock_timestamp()
);
