CREATE EXTENSION IF NOT EXISTS pg_trgm;

CREATE TYPE board_role AS ENUM ('viewer', 'editor', 'owner'); -- weakest first, so roles compare
CREATE TYPE column_kind AS ENUM ('todo', 'doing', 'done', 'dropped');
CREATE TYPE rollup_rule AS ENUM ('shares', 'count', 'estimate');
CREATE TYPE wip_mode AS ENUM ('soft', 'hard');
CREATE TYPE label_color AS ENUM ('gray', 'red', 'orange', 'yellow', 'green', 'teal', 'blue', 'purple', 'pink');

-- A table's CHECK is parsed and planned again for each statement that writes the table, whichever
-- column that sets. These are cached, and cost a move nothing.
CREATE DOMAIN short_name AS text CONSTRAINT short_name_valid CHECK (VALUE ~ '\S' AND length(VALUE) <= 200);
CREATE DOMAIN percentage AS smallint CHECK (VALUE BETWEEN 0 AND 100);
CREATE DOMAIN card_limit AS integer CHECK (VALUE > 0);
CREATE DOMAIN card_position AS bigint CHECK (abs(VALUE) < 1::bigint << 53); -- exact in JavaScript

-- Every write updates its board's row and most update a column's. Near-empty pages let those
-- updates skip the indexes, and keep unrelated boards out of each other's predicate locks.
CREATE TABLE boards (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name             short_name NOT NULL,
    time_zone        text NOT NULL DEFAULT 'UTC',
    rollup           rollup_rule NOT NULL DEFAULT 'shares', -- how the parents on this board weigh their children
    rev              bigint NOT NULL DEFAULT 0, -- rises by one with each transaction that changes the board
    last_card_number bigint NOT NULL DEFAULT 0,
    created_at       timestamptz NOT NULL DEFAULT clock_timestamp(),
    archived_at      timestamptz
) WITH (fillfactor = 10);

CREATE TABLE members (
    board_id bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    user_id  bigint NOT NULL CONSTRAINT members_user_exists REFERENCES users,
    role     board_role NOT NULL,
    PRIMARY KEY (board_id, user_id)
);
CREATE INDEX members_by_user ON members (user_id, board_id);

CREATE TABLE invitations (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    secret_hash bytea NOT NULL UNIQUE,
    invited_by  bigint REFERENCES users ON DELETE CASCADE, -- null for the link that creates the first admin
    board_id    bigint REFERENCES boards ON DELETE SET NULL,
    role        board_role NOT NULL DEFAULT 'editor',
    created_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    expires_at  timestamptz NOT NULL DEFAULT clock_timestamp() + interval '7 days'
);

CREATE TABLE columns (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id    bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    name        short_name NOT NULL,
    kind        column_kind NOT NULL DEFAULT 'todo',
    position    integer NOT NULL,
    progress    percentage, -- of its cards; null is 100 for done, else 0
    card_count  integer NOT NULL DEFAULT 0, -- live memberships, kept by trigger
    wip_limit   card_limit,
    wip_mode    wip_mode NOT NULL DEFAULT 'soft',
    archived_at timestamptz,
    deleted_at  timestamptz, -- the row stays, because other cards' history passes through it
    UNIQUE (board_id, id),
    CHECK (deleted_at IS NULL OR archived_at IS NOT NULL)
) WITH (fillfactor = 10);

CREATE TABLE cards (
    id                   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id             bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    number               bigint NOT NULL,
    parent_id            bigint REFERENCES cards ON DELETE SET NULL, -- on any board
    title                text NOT NULL CONSTRAINT cards_title_valid CHECK (title ~ '\S' AND length(title) <= 1000),
    description          text NOT NULL DEFAULT '' CONSTRAINT cards_description_valid CHECK (octet_length(description) <= 1000000),
    version              bigint NOT NULL DEFAULT 1, -- of the title and description; kept by trigger, like the next six
    saved_by             bigint REFERENCES users,
    saved_at             timestamptz, -- null until the text is first changed
    tasks_done           integer NOT NULL DEFAULT 0,
    tasks_total          integer NOT NULL DEFAULT 0,
    title_key            text COLLATE "C" NOT NULL,
    search_text          text COLLATE "C" NOT NULL,
    due_date             date CONSTRAINT cards_due_date_valid CHECK (due_date BETWEEN '1900-01-01' AND '9999-12-31'),
    estimate             numeric CONSTRAINT cards_estimate_valid CHECK (estimate BETWEEN 0 AND 1000000 AND estimate = round(estimate, 2)),
    blocked              boolean NOT NULL DEFAULT false,
    blocked_reason       text NOT NULL DEFAULT '' CONSTRAINT cards_blocked_reason_valid CHECK (blocked OR blocked_reason = ''),
    comment_count        integer NOT NULL DEFAULT 0, -- kept by trigger
    -- Whole milliseconds, so that a browser can sort by it exactly as we do.
    created_at           timestamptz(3) NOT NULL DEFAULT date_trunc('milliseconds', clock_timestamp()),
    created_at_estimated boolean NOT NULL DEFAULT false, -- an import had to infer it
    old_key              text, -- such as ABC-123, in the tool that it was imported from
    old_assignees        text[] NOT NULL DEFAULT '{}', -- the names of imported assignees with no account
    saved_by_name        text, -- for an imported text by someone with no account
    archived_at          timestamptz,
    UNIQUE (board_id, number),
    UNIQUE (board_id, id)
) WITH (fillfactor = 90);
CREATE INDEX cards_by_parent ON cards (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX cards_with_old_key ON cards (lower(old_key) text_pattern_ops) WHERE old_key IS NOT NULL;
CREATE INDEX cards_by_due_date ON cards (board_id, coalesce(due_date, 'infinity'), id) WHERE archived_at IS NULL;
CREATE INDEX cards_by_creation ON cards (board_id, created_at, id) WHERE archived_at IS NULL;
CREATE INDEX cards_by_title ON cards (board_id, title_key, id) WHERE archived_at IS NULL;
CREATE INDEX cards_archived ON cards (board_id, archived_at, id) WHERE archived_at IS NOT NULL;
CREATE INDEX cards_title_trigrams ON cards USING gin (title_key gin_trgm_ops);
CREATE INDEX cards_text_trigrams ON cards USING gin (search_text gin_trgm_ops);
-- The planner judges how common a word is from a sample of texts. With the usual 100,
-- chance decides between the trigram index and walking the column.
ALTER TABLE cards ALTER title_key SET STATISTICS 400, ALTER search_text SET STATISTICS 400;

-- One stay of a card in a column. The live row says where the card is, and all
-- the rows together are its history.
CREATE TABLE memberships (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id        bigint NOT NULL,
    column_id       bigint NOT NULL,
    card_id         bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    position        card_position NOT NULL,
    entered_at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    left_at         timestamptz CHECK (left_at >= entered_at),
    moved_by        bigint REFERENCES users,
    moved_by_name   text, -- for an imported move by someone with no account
    history_missing boolean NOT NULL DEFAULT false, -- the import lacked what came just before this stay
    entry_unknown   boolean NOT NULL DEFAULT false, -- and when it began: entered_at is only a time by which it had
    FOREIGN KEY (board_id, column_id) REFERENCES columns (board_id, id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX memberships_one_live_per_card ON memberships (card_id) INCLUDE (column_id) WHERE left_at IS NULL;
CREATE INDEX memberships_in_order ON memberships (column_id, position, card_id) WHERE left_at IS NULL;
CREATE INDEX memberships_latest_first ON memberships (card_id, left_at DESC, id DESC);
CREATE INDEX memberships_by_column ON memberships (board_id, column_id);

CREATE TABLE labels (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    name     short_name NOT NULL,
    color    label_color NOT NULL DEFAULT 'gray',
    UNIQUE (board_id, id)
);
CREATE UNIQUE INDEX labels_name_key ON labels (board_id, lower(name COLLATE "und-x-icu"));

-- The composite keys of these two tables are what keeps a card's labels and
-- assignees on the card's own board.
CREATE TABLE card_labels (
    board_id bigint NOT NULL,
    card_id  bigint NOT NULL,
    label_id bigint NOT NULL,
    PRIMARY KEY (card_id, label_id),
    FOREIGN KEY (board_id, card_id) REFERENCES cards (board_id, id) ON DELETE CASCADE,
    CONSTRAINT card_labels_label_on_board FOREIGN KEY (board_id, label_id) REFERENCES labels (board_id, id) ON DELETE CASCADE
);
CREATE INDEX card_labels_by_label ON card_labels (board_id, label_id, card_id);

CREATE TABLE card_assignees (
    board_id bigint NOT NULL,
    card_id  bigint NOT NULL,
    user_id  bigint NOT NULL,
    PRIMARY KEY (card_id, user_id),
    FOREIGN KEY (board_id, card_id) REFERENCES cards (board_id, id) ON DELETE CASCADE,
    CONSTRAINT card_assignees_member_of_board FOREIGN KEY (board_id, user_id) REFERENCES members ON DELETE CASCADE
);
CREATE INDEX card_assignees_by_member ON card_assignees (board_id, user_id, card_id);

CREATE TABLE comments (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    card_id     bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    author_id   bigint REFERENCES users,
    author_name text, -- for an imported comment by someone with no account
    body        text NOT NULL CONSTRAINT comments_body_valid CHECK (body ~ '\S' AND length(body) <= 65536),
    created_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    edited_at   timestamptz
);
CREATE INDEX comments_by_card ON comments (card_id, created_at, id);

-- Changes to a card's fields, written by trigger. Moves are in memberships.
CREATE TABLE card_changes (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    card_id    bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    board_id   bigint NOT NULL, -- where the card was then; that board may be gone
    field      text NOT NULL,
    old_value  text,
    new_value  text,
    changed_by bigint REFERENCES users, -- null for a change made directly in the database
    changed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    changed_by_name text -- for an imported change by someone with no account
);
CREATE INDEX card_changes_by_card ON card_changes (card_id, changed_at, id);

CREATE TABLE inbox_items (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    user_id    bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    card_id    bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    comment_id bigint REFERENCES comments ON DELETE CASCADE, -- set for a mention, null for an assignment
    actor_id   bigint REFERENCES users,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    read_at    timestamptz,
    UNIQUE (comment_id, user_id)
);
CREATE INDEX inbox_items_by_user ON inbox_items (user_id, id);
CREATE INDEX inbox_items_by_card ON inbox_items (card_id);

-- Who has a board open, as its room on each instance last reported. Worthless after a crash.
CREATE UNLOGGED TABLE presence (
    board_id   bigint NOT NULL,
    room       text NOT NULL,
    user_ids   bigint[] NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (board_id, room)
);
