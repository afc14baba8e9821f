--
-- Teams
--

-- People and teams are mentioned alike, so no two of either kind may share a handle.
CREATE TABLE handles (
    handle text CONSTRAINT handles_taken PRIMARY KEY
);
INSERT INTO handles SELECT handle FROM users;

CREATE TABLE teams (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name           short_name NOT NULL,
    handle         text NOT NULL UNIQUE,
    description    text NOT NULL DEFAULT '' CHECK (length(description) <= 500),
    provider_group short_name, -- the single sign-on group that fills the team
    rev            bigint NOT NULL DEFAULT 0, -- raised by each change to its people or boards, so that those take turns
    created_at     timestamptz NOT NULL DEFAULT clock_timestamp()
);

CREATE TABLE team_members (
    team_id       bigint NOT NULL REFERENCES teams ON DELETE CASCADE,
    user_id       bigint NOT NULL CONSTRAINT team_members_user_exists REFERENCES users,
    maintainer    boolean NOT NULL DEFAULT false,
    from_provider boolean NOT NULL DEFAULT false, -- put there by the team's provider_group, and taken off with it
    PRIMARY KEY (team_id, user_id)
);
CREATE INDEX team_members_by_user ON team_members (user_id, team_id);

CREATE TABLE team_grants (
    board_id bigint NOT NULL CONSTRAINT team_grants_board_exists REFERENCES boards ON DELETE CASCADE,
    team_id  bigint NOT NULL REFERENCES teams ON DELETE CASCADE,
    role     board_role NOT NULL CONSTRAINT team_grants_role_valid CHECK (role <= 'editor'),
    PRIMARY KEY (board_id, team_id)
);
CREATE INDEX team_grants_by_team ON team_grants (team_id, board_id);

-- role becomes the stronger of these two.
ALTER TABLE members
    ADD direct_role board_role, -- given to the person
    ADD team_role   board_role; -- the strongest that any of their teams has
ALTER TABLE members ALTER direct_role TYPE board_role USING role; -- fills it without firing triggers
CREATE INDEX members_who_own ON members (board_id, user_id) WHERE role = 'owner';
CREATE INDEX members_with_direct_grant ON members (board_id, user_id) WHERE direct_role IS NOT NULL;

ALTER TABLE boards ADD member_count bigint NOT NULL DEFAULT 0;
UPDATE boards b SET member_count = (SELECT count(*) FROM members WHERE board_id = b.id);

DROP TRIGGER announce ON members;
DROP TRIGGER limit_per_board ON members;

--
-- Finding boards
--

-- How a board presents itself. It is apart from boards, whose row every write copies. A board need not have one.
CREATE TABLE board_profiles (
    board_id    bigint PRIMARY KEY REFERENCES boards ON DELETE CASCADE,
    description text NOT NULL DEFAULT '' CHECK (length(description) <= 500),
    color       label_color,
    join_role   board_role CHECK (join_role <= 'editor'), -- in which colleagues may join; null while the board is private
    is_template boolean NOT NULL DEFAULT false,
    name_key    text COLLATE "C" NOT NULL DEFAULT '' -- the board's name, folded; an index on boards would slow every commit
);
CREATE INDEX open_boards_by_name ON board_profiles (name_key, board_id) WHERE join_role IS NOT NULL;

-- A member's own marks on a board, which are no change to the board.
CREATE TABLE board_marks (
    board_id  bigint NOT NULL,
    user_id   bigint NOT NULL,
    starred   boolean NOT NULL DEFAULT false,
    opened_at timestamptz,
    PRIMARY KEY (board_id, user_id),
    FOREIGN KEY (board_id, user_id) REFERENCES members ON DELETE CASCADE
);

--
-- Commenters, guests and public links
--

-- Migrations share a transaction, in which a new label cannot be used: only function bodies may name it.
ALTER TYPE board_role ADD VALUE 'commenter' AFTER 'viewer';

ALTER TABLE users ADD is_guest boolean NOT NULL DEFAULT false;
ALTER TABLE users ADD CONSTRAINT users_guest_is_no_admin CHECK (NOT (is_guest AND is_admin));
DROP FUNCTION edit_account(bigint, bigint, text, boolean, boolean);

-- What admins choose for the whole instance.
CREATE TABLE instance_settings (
    only_row              boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    public_links          boolean NOT NULL DEFAULT true,
    owners_invite_guests  boolean NOT NULL DEFAULT false,
    require_second_factor boolean NOT NULL DEFAULT false,
    mail_since            timestamptz -- since when mail has been on; null while it is off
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

--
-- Signing in
--

CREATE TABLE second_factors (
    user_id             bigint PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    sealed_key          bytea NOT NULL,
    last_step           bigint NOT NULL, -- the 30-second step of the last code that was accepted
    failures_drained_at timestamptz NOT NULL DEFAULT clock_timestamp(), -- a leaky bucket, as in sign_in_failures
    recovery_hashes     bytea[] NOT NULL -- of the recovery codes that have not been used
);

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

--
-- API tokens
--

-- The only boards that an API token reaches, or null for all of its user's.
ALTER TABLE credentials ADD board_ids bigint[] CHECK (board_ids IS NULL OR kind <> 'session');

DROP FUNCTION create_api_token(bigint, bytea, text, text, timestamptz);

--
-- The audit log
--

-- Changes to accounts, access, tokens and links. An entry outlives what it is about, so it has names and no foreign keys.
CREATE TABLE audit_log (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at             timestamptz NOT NULL DEFAULT clock_timestamp(),
    subject        text NOT NULL,
    action         text NOT NULL,
    source         text NOT NULL, -- server, command or database
    database_login text,
    actor_id       bigint,
    actor_name     text,
    user_id        bigint,
    user_name      text,
    board_id       bigint,
    board_name     text,
    team_id        bigint,
    team_name      text,
    details        jsonb NOT NULL,
    previous       jsonb NOT NULL, -- what each detail that changed had been; null for a secret
    search_text    text NOT NULL
);
CREATE INDEX audit_log_by_time ON audit_log (at);
