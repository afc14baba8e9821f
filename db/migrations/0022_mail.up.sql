-- Since when mail has been on. Null while it is off.
ALTER TABLE instance_settings ADD mail_since timestamptz, ADD owners_invite_guests boolean NOT NULL DEFAULT false;

ALTER TABLE invitations
    ADD email      text, -- null for a link that is not for anyone in particular
    ADD team_id    bigint REFERENCES teams ON DELETE SET NULL,
    ADD maintainer boolean NOT NULL DEFAULT false, -- of that team
    ADD is_guest   boolean NOT NULL DEFAULT false;
CREATE INDEX invitations_by_board ON invitations (board_id);
CREATE INDEX invitations_by_sender ON invitations (invited_by);
CREATE INDEX invitations_by_email ON invitations (lower(email));
DROP FUNCTION create_invitation(bigint, bytea, bigint, board_role);
DROP FUNCTION end_links_of_admin CASCADE;

-- Anyone can have a link mailed to a user, so a new one must not replace those that they have. A mailed one has no maker.
ALTER TABLE reset_links DROP CONSTRAINT reset_links_pkey, DROP CONSTRAINT reset_links_secret_hash_key,
    ADD PRIMARY KEY (secret_hash), ALTER made_by DROP NOT NULL, ALTER user_id SET NOT NULL;
CREATE INDEX reset_links_by_user ON reset_links (user_id);

-- Mail that waits, and the log of what came of it. A row says what a mail is about, and never what it says.
CREATE TABLE mails (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind            text NOT NULL CHECK (kind IN ('notification', 'invitation', 'added', 'reset', 'test')),
    address         text NOT NULL,
    user_id         bigint REFERENCES users ON DELETE CASCADE, -- null for an invitation
    sender_id       bigint REFERENCES users ON DELETE CASCADE,
    invitation_id   bigint REFERENCES invitations ON DELETE SET NULL,
    board_id        bigint REFERENCES boards ON DELETE SET NULL,
    team_id         bigint REFERENCES teams ON DELETE SET NULL,
    created_at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    next_attempt_at timestamptz DEFAULT now(), -- null once it is sent or given up
    give_up_at      timestamptz NOT NULL DEFAULT now() + interval '1 day',
    attempts        integer NOT NULL DEFAULT 0,
    error           text,
    state           text NOT NULL GENERATED ALWAYS AS (
        CASE WHEN next_attempt_at IS NOT NULL THEN 'pending' WHEN error IS NULL THEN 'sent' ELSE 'failed' END) STORED
);
CREATE INDEX mails_due ON mails (next_attempt_at) WHERE next_attempt_at IS NOT NULL;
CREATE UNIQUE INDEX mails_one_notification ON mails (user_id) WHERE kind = 'notification' AND next_attempt_at IS NOT NULL;
CREATE INDEX mails_with_error ON mails (id) WHERE error IS NOT NULL;
CREATE INDEX mails_by_address ON mails (lower(address), created_at) WHERE kind <> 'notification';
CREATE INDEX mails_by_sender ON mails (sender_id, created_at) WHERE sender_id IS NOT NULL;
CREATE INDEX mails_by_invitation ON mails (invitation_id) WHERE invitation_id IS NOT NULL;
CREATE INDEX mails_by_board ON mails (board_id) WHERE board_id IS NOT NULL;
CREATE INDEX mails_by_team ON mails (team_id) WHERE team_id IS NOT NULL;

-- The view mail_recipients gives the defaults of those who have no row.
CREATE TABLE mail_preferences (
    user_id   bigint PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    frequency text NOT NULL CHECK (frequency IN ('soon', 'daily', 'never')),
    time_zone text NOT NULL,
    since     timestamptz -- when they last turned mail back on
);

CREATE TABLE unsubscribe_links (
    secret_hash bytea PRIMARY KEY,
    user_id     bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    expires_at  timestamptz NOT NULL DEFAULT clock_timestamp() + interval '90 days'
);

CREATE INDEX inbox_items_to_mail ON inbox_items (user_id, created_at) WHERE read_at IS NULL AND mailed_at IS NULL;
