CREATE TABLE notes (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id    bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    title       text NOT NULL CONSTRAINT notes_title_valid CHECK (title ~ '\S' AND length(title) <= 200),
    body        text NOT NULL DEFAULT '' CONSTRAINT notes_body_valid CHECK (octet_length(body) <= 1000000),
    version     bigint NOT NULL DEFAULT 1, -- kept by trigger, like the next two
    saved_by    bigint REFERENCES users,
    saved_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    archived_at timestamptz,
    saved_by_name text, -- for an imported version by someone with no account
    UNIQUE (board_id, id)
);

CREATE TABLE card_notes (
    board_id bigint NOT NULL,
    card_id  bigint NOT NULL,
    note_id  bigint NOT NULL,
    PRIMARY KEY (card_id, note_id),
    CONSTRAINT card_notes_card_on_board FOREIGN KEY (board_id, card_id) REFERENCES cards (board_id, id) ON DELETE CASCADE,
    FOREIGN KEY (board_id, note_id) REFERENCES notes (board_id, id) ON DELETE CASCADE
);
CREATE INDEX card_notes_by_note ON card_notes (note_id, card_id);

CREATE TABLE canvases (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id    bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    title       text NOT NULL CONSTRAINT canvases_title_valid CHECK (title ~ '\S' AND length(title) <= 200),
    scene       jsonb NOT NULL DEFAULT '{"nodes": [], "edges": []}' CONSTRAINT canvases_scene_valid CHECK (octet_length(scene::text) <= 2000000),
    version     bigint NOT NULL DEFAULT 1, -- kept by trigger, like the next two
    saved_by    bigint REFERENCES users,
    saved_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    archived_at timestamptz,
    saved_by_name text, -- for an imported version by someone with no account
    UNIQUE (board_id, id)
);

-- Apart from canvases, so that renewing a lease is not a change to the board.
CREATE TABLE leases (
    canvas_id  bigint PRIMARY KEY REFERENCES canvases ON DELETE CASCADE,
    token      text NOT NULL DEFAULT gen_random_uuid()::text,
    holder_id  bigint NOT NULL REFERENCES users,
    expires_at timestamptz NOT NULL
);

-- The versions of a card, note or canvas that a later save replaced.
-- The view all_revisions adds the current ones.
CREATE TABLE revisions (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    card_id   bigint REFERENCES cards ON DELETE CASCADE,
    note_id   bigint REFERENCES notes ON DELETE CASCADE,
    canvas_id bigint REFERENCES canvases ON DELETE CASCADE,
    version   bigint NOT NULL,
    title     text NOT NULL,
    body      text NOT NULL, -- the description, the note, or the scene as JSON
    saved_by  bigint REFERENCES users,
    saved_at  timestamptz NOT NULL,
    saved_by_name text,
    CHECK (num_nonnulls(card_id, note_id, canvas_id) = 1)
);
CREATE UNIQUE INDEX revisions_of_cards ON revisions (card_id, version) WHERE card_id IS NOT NULL;
CREATE UNIQUE INDEX revisions_of_notes ON revisions (note_id, version) WHERE note_id IS NOT NULL;
CREATE UNIQUE INDEX revisions_of_canvases ON revisions (canvas_id, version) WHERE canvas_id IS NOT NULL;
