--
-- Watching and the inbox
--

-- A row that is not watching records that someone stopped, so that nothing starts them again but their own choice.
CREATE TABLE card_watches (
    card_id  bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    user_id  bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    watching boolean NOT NULL DEFAULT true,
    since    timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (card_id, user_id)
);
CREATE INDEX card_watches_stopped ON card_watches (card_id, user_id) WHERE NOT watching;

CREATE TABLE board_watches (
    board_id bigint NOT NULL,
    user_id  bigint NOT NULL,
    since    timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (board_id, user_id),
    FOREIGN KEY (board_id, user_id) REFERENCES members ON DELETE CASCADE
);

INSERT INTO card_watches (card_id, user_id)
SELECT involved.card_id, involved.user_id
FROM (
    SELECT card_id, user_id FROM card_assignees
    UNION SELECT id, created_by FROM cards
    UNION SELECT card_id, author_id FROM comments
) involved
JOIN memberships m ON m.card_id = involved.card_id AND m.left_at IS NULL
JOIN columns col ON col.id = m.column_id AND col.kind IN ('todo', 'doing')
JOIN members ON members.board_id = m.board_id AND members.user_id = involved.user_id;

ALTER TABLE inbox_items
    DROP CONSTRAINT inbox_items_comment_id_user_id_key,
    ALTER card_id DROP NOT NULL, -- null for an item about a note, many cards, or a card that has left
    ADD kind       text,
    ADD board_id   bigint, -- where it happened; that board may be gone
    ADD note_id    bigint REFERENCES notes ON DELETE CASCADE,
    ADD actor_name text, -- for a sync
    ADD detail     text NOT NULL DEFAULT '', -- the column, the reason, the date, the title, or the line that mentions
    ADD card_count integer NOT NULL DEFAULT 1,
    ADD repeated   boolean NOT NULL DEFAULT false, -- it also stands for an earlier change that was not read
    ADD mailed_at  timestamptz,
    ADD expires_at timestamptz NOT NULL DEFAULT now() + interval '90 days';
-- Rewriting the table fills these in without firing its triggers.
ALTER TABLE inbox_items
    ALTER kind TYPE text USING CASE WHEN comment_id IS NULL THEN 'assignment' ELSE 'mention' END,
    ALTER mailed_at TYPE timestamptz USING now();
ALTER TABLE inbox_items DISABLE TRIGGER USER;
UPDATE inbox_items i SET board_id = c.board_id FROM cards c WHERE c.id = i.card_id;
ALTER TABLE inbox_items ENABLE TRIGGER USER;
ALTER TABLE inbox_items
    ALTER kind SET NOT NULL,
    ALTER board_id SET NOT NULL,
    ADD CHECK (kind IN ('mention', 'assignment', 'comment', 'moved', 'left', 'blocked', 'unblocked', 'blockers_open', 'blockers_cleared',
                        'due_changed', 'archived', 'restored', 'due_tomorrow', 'due_today', 'changes')),
    -- What the inbox groups by.
    ADD subject text COLLATE "C" NOT NULL GENERATED ALWAYS AS (
        coalesce('card:' || card_id::text, 'note:' || note_id::text, 'board:' || board_id::text)) STORED,
    -- A new item replaces the one with the same user, subject and topic. With no topic, it replaces none.
    ADD topic text COLLATE "C" GENERATED ALWAYS AS (CASE
        WHEN comment_id IS NOT NULL THEN 'comment:' || comment_id::text
        WHEN kind = 'changes' OR kind NOT IN ('assignment', 'left') AND card_count = 1 THEN kind END) STORED;
CREATE UNIQUE INDEX inbox_items_once ON inbox_items (user_id, subject, topic) WHERE topic IS NOT NULL;
CREATE INDEX inbox_items_by_subject ON inbox_items (user_id, subject, id);
CREATE INDEX inbox_items_unread ON inbox_items (user_id, id) WHERE read_at IS NULL;
CREATE INDEX inbox_items_unread_mentions ON inbox_items (user_id, subject, id) WHERE kind = 'mention' AND read_at IS NULL;
CREATE INDEX inbox_items_by_comment ON inbox_items (comment_id) WHERE comment_id IS NOT NULL;
CREATE INDEX inbox_items_by_note ON inbox_items (note_id) WHERE note_id IS NOT NULL;

-- An item on its way to an inbox. Those of one rev and command were made together.
CREATE TYPE new_inbox_item AS (
    user_id bigint, board_id bigint, kind text, card_id bigint, note_id bigint, comment_id bigint, detail text, card_count integer,
    actor_id bigint, actor_name text, at timestamptz, rev bigint, command bigint, repeated boolean
);

-- Moves that were undone at once, kept until their watchers have been told, or spared.
CREATE TABLE undone_moves (
    card_id   bigint NOT NULL,
    moved_at  timestamptz NOT NULL,
    undone_at timestamptz NOT NULL
);
CREATE INDEX undone_moves_by_card ON undone_moves (card_id);

-- The reminders that have been given, kept until their day has passed.
CREATE TABLE reminders (
    card_id  bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    user_id  bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    kind     text NOT NULL,
    due_date date NOT NULL,
    PRIMARY KEY (card_id, user_id, kind, due_date)
);
CREATE INDEX cards_falling_due ON cards (due_date) WHERE due_date IS NOT NULL AND archived_at IS NULL;

CREATE TABLE reactions (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    comment_id bigint NOT NULL REFERENCES comments ON DELETE CASCADE,
    emoji      text NOT NULL CHECK (emoji IN ('thumbs_up', 'thumbs_down', 'smile', 'party', 'confused', 'heart', 'rocket', 'eyes', 'check', 'thanks')),
    user_id    bigint REFERENCES users,
    user_name  text, -- for an imported reaction by someone with no account
    UNIQUE (comment_id, emoji, user_id)
);

--
-- Invitations and mail
--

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
