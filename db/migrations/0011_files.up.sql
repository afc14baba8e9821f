-- A file's bytes never change. It is kept for as long as a foreign key refers to it.
CREATE TABLE files (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    size       bigint, -- null, like sha256, until the last byte has come
    sha256     bytea,
    object_key uuid UNIQUE, -- its name in the bucket, or null if it is in file_chunks; random, since a restore reuses ids
    created_at timestamptz NOT NULL DEFAULT now(),
    CHECK ((size IS NULL) = (sha256 IS NULL))
);

-- Every chunk but a file's last is 256 KiB. Most files are compressed already, so PostgreSQL does not try.
CREATE TABLE file_chunks (
    file_id bigint NOT NULL REFERENCES files ON DELETE CASCADE,
    number  integer NOT NULL, -- from 0
    data    bytea NOT NULL,
    PRIMARY KEY (file_id, number)
);
ALTER TABLE file_chunks ALTER data SET STORAGE EXTERNAL;

-- Objects that the bucket may hold and no file uses. They stay for a while, since a backup may still name them.
CREATE TABLE unused_objects (
    key   uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    since timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX unused_objects_since ON unused_objects (since);

-- A file on a card, in one of its comments, or on a note. The composite keys take it along when its card changes boards.
CREATE TABLE attachments (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id        bigint NOT NULL,
    card_id         bigint,
    note_id         bigint,
    taken_card_id   bigint, -- for the copy that a board keeps of a card that was taken from it
    comment_id      bigint REFERENCES comments ON DELETE CASCADE,
    file_id         bigint NOT NULL REFERENCES files,
    name            text NOT NULL CONSTRAINT attachments_name_valid
                        CHECK (name ~ '[^.\s]' AND name !~ '[/\\\u0001-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]' AND length(name) <= 255),
    media_type      text NOT NULL, -- as sniffed, never as the sender declared it
    size            bigint NOT NULL,
    width           integer, -- upright; set only for an image that may be shown inline
    height          integer,
    is_cover        boolean NOT NULL DEFAULT false,
    created_by      bigint REFERENCES users,
    created_by_name text, -- for an imported file by someone with no account
    created_at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    drafted_at      timestamptz, -- set while it waits for a comment to mention it
    removed_at      timestamptz,
    shown           boolean NOT NULL GENERATED ALWAYS AS (drafted_at IS NULL AND removed_at IS NULL) STORED,
    FOREIGN KEY (board_id, card_id) REFERENCES cards (board_id, id) ON UPDATE CASCADE ON DELETE CASCADE,
    FOREIGN KEY (board_id, note_id) REFERENCES notes (board_id, id) ON DELETE CASCADE,
    FOREIGN KEY (board_id, taken_card_id) REFERENCES taken_cards ON DELETE CASCADE,
    CHECK (num_nonnulls(card_id, note_id, taken_card_id) = 1),
    CONSTRAINT attachments_cover_is_image CHECK (NOT is_cover OR width IS NOT NULL)
);
CREATE INDEX attachments_by_card ON attachments (card_id, id) WHERE card_id IS NOT NULL;
CREATE INDEX attachments_by_note ON attachments (note_id, id) WHERE note_id IS NOT NULL;
CREATE INDEX attachments_by_taken_card ON attachments (taken_card_id) WHERE taken_card_id IS NOT NULL;
CREATE INDEX attachments_by_comment ON attachments (comment_id) WHERE comment_id IS NOT NULL;
CREATE INDEX attachments_by_file ON attachments (file_id);
CREATE INDEX attachments_hidden ON attachments (board_id) WHERE NOT shown;
-- Deferrable, so that one statement can pass the cover from one file to another.
ALTER TABLE attachments ADD CONSTRAINT attachments_one_cover EXCLUDE (card_id WITH =) WHERE (is_cover) DEFERRABLE;

-- Each is made when it is first asked for.
CREATE TABLE thumbnails (
    attachment_id bigint PRIMARY KEY REFERENCES attachments ON DELETE CASCADE,
    file_id       bigint NOT NULL REFERENCES files,
    media_type    text NOT NULL
);
CREATE INDEX thumbnails_by_file ON thumbnails (file_id);

-- Kept by trigger, so that reading a card's summary touches no other table.
ALTER TABLE cards ADD attachment_count integer NOT NULL DEFAULT 0, ADD cover_id bigint;

-- The bytes of a board's attachments that have not been removed, kept by trigger.
CREATE TABLE board_storage (
    board_id bigint PRIMARY KEY REFERENCES boards ON DELETE CASCADE,
    used     bigint NOT NULL
) WITH (fillfactor = 10);

-- Each instance writes its --board-quota here as it starts, for the rules to read.
CREATE TABLE file_limits (
    only_row    boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    board_quota bigint NOT NULL DEFAULT 10::bigint << 30
);
INSERT INTO file_limits DEFAULT VALUES;

-- People's pictures are a few kilobytes each. A changed picture is a new row, so that browsers can cache the old.
CREATE TABLE pictures (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    media_type text NOT NULL,
    bytes      bytea NOT NULL
);
ALTER TABLE users ADD picture_id bigint REFERENCES pictures ON DELETE SET NULL;
CREATE INDEX users_by_picture ON users (picture_id) WHERE picture_id IS NOT NULL;
