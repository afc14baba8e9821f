--
-- Undo
--

-- An archived card's neighbours when it left, to restore it between them. They may since have been deleted.
ALTER TABLE memberships ADD above_id bigint, ADD below_id bigint;

-- Several operations can take the same input, so a key names its own. Null matches any.
ALTER TABLE idempotency_keys ADD operation text;

DROP FUNCTION move_card(bigint, bigint, bigint, bigint, bigint);

--
-- Texts and listings
--

-- True for a version that was never current, such as the side of a clash that was not chosen.
ALTER TABLE revisions ADD COLUMN set_aside boolean NOT NULL DEFAULT false;

ALTER TABLE child_links ADD share_set_at timestamptz; -- when someone last set the share

-- Listings take the reader, for a filter that says "me".
DROP FUNCTION card_filter(bigint, jsonb);
DROP FUNCTION due_condition(bigint, text);
DROP FUNCTION tag_condition(bigint, text, bigint[], boolean);
DROP FUNCTION count_cards(bigint, jsonb);
DROP FUNCTION count_lane_cards(bigint, jsonb, text);
DROP FUNCTION matching_card_ids(bigint, bigint[], jsonb);
DROP FUNCTION page_card_ids(bigint, bigint, jsonb, text, text, bigint, integer);

--
-- Cards that left their board
--

-- A board keeps the visits of a card that left it, even once that card is deleted elsewhere.
-- The triggers in visits_of_cards.sql take the place of this key.
ALTER TABLE memberships DROP CONSTRAINT memberships_card_id_fkey;

-- What a board knew of a card when it left for another. The row goes if the card comes back.
-- The ids in these tables may name what has since been deleted.
CREATE TABLE departures (
    board_id             bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    card_id              bigint NOT NULL,
    created_at           timestamptz NOT NULL,
    created_at_estimated boolean NOT NULL,
    label_ids            bigint[] NOT NULL DEFAULT '{}',
    assignee_ids         bigint[] NOT NULL DEFAULT '{}',
    old_assignees        text[] NOT NULL DEFAULT '{}',
    replaced             boolean NOT NULL DEFAULT false, -- by a restored copy, whose visits count in place of this card's
    PRIMARY KEY (board_id, card_id)
);
CREATE INDEX departures_replaced ON departures (board_id, card_id) WHERE replaced;

INSERT INTO departures (board_id, card_id, created_at, created_at_estimated)
SELECT DISTINCT m.board_id, c.id, c.created_at, c.created_at_estimated
FROM memberships m JOIN cards c ON c.id = m.card_id WHERE m.board_id <> c.board_id;

-- What short_fields gives. The name lets sqlc read and write it as cardfield.Values.
CREATE DOMAIN card_fields AS jsonb;

-- The rest of a card that someone other than an owner moved away, for the owners to restore.
CREATE TABLE taken_cards (
    board_id       bigint NOT NULL,
    card_id        bigint NOT NULL,
    taken_at       timestamptz NOT NULL DEFAULT clock_timestamp(),
    taken_by       bigint REFERENCES users,
    taken_by_name  text, -- for an import, of someone with no account
    created_by     bigint REFERENCES users,
    number         bigint NOT NULL,
    old_key        text,
    title          text NOT NULL,
    description    text NOT NULL,
    fields         card_fields NOT NULL,
    field_values   jsonb NOT NULL DEFAULT '{}',
    parent_id      bigint,
    child_ids      bigint[] NOT NULL,
    note_ids       bigint[] NOT NULL,
    PRIMARY KEY (board_id, card_id),
    FOREIGN KEY (board_id, card_id) REFERENCES departures ON DELETE CASCADE
);
CREATE INDEX taken_cards_latest_first ON taken_cards (board_id, taken_at, card_id);

CREATE TABLE taken_comments (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id    bigint NOT NULL,
    card_id     bigint NOT NULL,
    author_id   bigint REFERENCES users,
    author_name text,
    body        text NOT NULL,
    created_at  timestamptz NOT NULL,
    edited_at   timestamptz,
    FOREIGN KEY (board_id, card_id) REFERENCES taken_cards ON DELETE CASCADE
);
CREATE INDEX taken_comments_by_card ON taken_comments (board_id, card_id);

DROP FUNCTION remove_member(bigint, bigint, bigint);

--
-- Deletes and counts
--

DROP FUNCTION touched_boards(bigint, bigint, bigint[], bigint[], bigint, bigint, bigint, bigint, boolean);
DROP FUNCTION lock_out_other_writers();

-- A deleted board, and the cards of a deleted column, stay out of sight until a job has purged them.
ALTER TABLE boards ADD deleted_at timestamptz;
CREATE INDEX boards_deleted ON boards (id) WHERE deleted_at IS NOT NULL;
-- Lets a write learn that its board is open without stepping over the old versions of a busy row.
CREATE INDEX boards_archived ON boards (id) WHERE archived_at IS NOT NULL;
ALTER TABLE columns ADD deleted_by bigint REFERENCES users;
CREATE INDEX columns_deleted ON columns (board_id) WHERE deleted_at IS NOT NULL;

-- Apart from columns, which every move reads. While an analyst's transaction is open, each new count
-- leaves a dead row version that a reader must step over.
CREATE TABLE column_counts (
    column_id bigint PRIMARY KEY REFERENCES columns ON DELETE CASCADE,
    cards     integer NOT NULL DEFAULT 0 -- live memberships, kept by trigger
) WITH (fillfactor = 10);
INSERT INTO column_counts SELECT id, card_count FROM columns;
ALTER TABLE columns DROP card_count;
DROP FUNCTION add_to_column_count;

--
-- Jobs
--

-- River's reindexer left these behind whenever a long transaction was open at midnight.
DO $$
DECLARE
    _index regclass;
BEGIN
    FOR _index IN
        SELECT c.oid FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
        WHERE i.indrelid = to_regclass('river.river_job') AND NOT i.indisvalid AND c.relname ~ '_cc(new|old)\d*$'
    LOOP
        EXECUTE format('DROP INDEX %s', _index);
    END LOOP;
END $$;

--
-- The tracker sync
--

-- Plainer names for the sync with GitHub. The rules migration creates the two functions under their new names.
ALTER TABLE issue_links RENAME COLUMN settled_print TO settled_fingerprint;
ALTER VIEW synced_cards RENAME COLUMN print TO fingerprint;
DROP FUNCTION prompt_tracker(bigint, bigint);
DROP FUNCTION hold_tracker(bigint, text, interval);

-- These are now lock_user and lock_user_by_password.
DROP FUNCTION hold_user(bigint);
DROP FUNCTION hold_password(bigint, bytea);
