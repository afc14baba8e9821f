--
-- Keys
--

-- Every key that has been in use. Rows outlive their boards, so that no key is given out twice.
CREATE TABLE board_keys (
    key      text PRIMARY KEY CONSTRAINT board_keys_key_valid CHECK (key ~ '^[A-Z][A-Z0-9]{1,9}$'),
    board_id bigint -- null for the start of imported keys whose numbers are not a board's
);
CREATE INDEX board_keys_by_board ON board_keys (board_id);

-- The numbers that a card had before it changed boards. The board may be gone.
CREATE TABLE former_numbers (
    board_id bigint NOT NULL,
    number   bigint NOT NULL,
    card_id  bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    PRIMARY KEY (board_id, number)
);
CREATE INDEX former_numbers_by_card ON former_numbers (card_id);

INSERT INTO former_numbers (board_id, number, card_id)
SELECT ch.board_id, ch.old_value::bigint, ch.card_id FROM changes ch JOIN cards c ON c.id = ch.card_id
WHERE ch.field = 'left' AND ch.old_value IS NOT NULL
ORDER BY ch.id
ON CONFLICT DO NOTHING;

ALTER TABLE boards ADD key text;

-- A board whose imported cards are ABC-1, ABC-2 and so on, under those numbers, is ABC.
INSERT INTO board_keys (key, board_id)
SELECT prefix, CASE WHEN bool_and(upper(old_key) = prefix || '-' || number) AND count(*) OVER (PARTITION BY board_id) = 1 THEN board_id END
FROM cards, upper(substring(old_key FROM '^([A-Za-z][A-Za-z0-9]{1,9})-[0-9]+$') COLLATE "C") AS prefix
WHERE old_key IS NOT NULL AND prefix IS NOT NULL
GROUP BY board_id, prefix
ORDER BY 2
ON CONFLICT DO NOTHING;
UPDATE boards b SET key = k.key FROM board_keys k WHERE k.board_id = b.id;

DO $$
DECLARE
    _board record;
    _key   text;
    _try   integer;
BEGIN
    FOR _board IN
        SELECT id, coalesce(substring(upper(fold_text(name) COLLATE "C") FROM '[A-Z][A-Z0-9]{1,2}'), 'CARD') AS stem
        FROM boards WHERE key IS NULL ORDER BY archived_at IS NOT NULL, id
    LOOP
        _key := _board.stem;
        _try := 1;
        WHILE EXISTS (SELECT FROM board_keys WHERE key = _key) LOOP
            _try := _try + 1;
            _key := _board.stem || _try;
        END LOOP;
        INSERT INTO board_keys VALUES (_key, _board.id);
        UPDATE boards SET key = _key WHERE id = _board.id;
    END LOOP;
END $$;

ALTER TABLE boards ALTER key SET NOT NULL;

--
-- Fields
--

CREATE TYPE card_priority AS ENUM ('low', 'medium', 'high', 'urgent'); -- lowest first, so priorities compare

ALTER TABLE cards
    ADD priority   card_priority,
    ADD start_date date CONSTRAINT cards_start_date_valid CHECK (start_date BETWEEN '1900-01-01' AND '9999-12-31');

CREATE TYPE field_type AS ENUM ('text', 'number', 'date', 'checkbox', 'select', 'multi_select', 'url');

-- Removing a field or an option only marks it. Cards keep their values, hidden, so it costs nothing and can be undone.
CREATE TABLE custom_fields (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id   bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    name       short_name NOT NULL,
    type       field_type NOT NULL,
    on_face    boolean NOT NULL DEFAULT false,
    removed_at timestamptz,
    UNIQUE (board_id, id)
);
CREATE UNIQUE INDEX custom_fields_name_key ON custom_fields (board_id, lower(name COLLATE "und-x-icu")) WHERE removed_at IS NULL;

CREATE TABLE field_options (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id   bigint NOT NULL,
    field_id   bigint NOT NULL,
    key        text NOT NULL, -- what cards hold: its first name, unless another option has that key
    name       short_name NOT NULL,
    removed_at timestamptz,
    UNIQUE (field_id, key),
    FOREIGN KEY (board_id, field_id) REFERENCES custom_fields (board_id, id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX field_options_name_key ON field_options (field_id, lower(name COLLATE "und-x-icu")) WHERE removed_at IS NULL;
CREATE INDEX field_options_by_board ON field_options (board_id, field_id);

-- By field id. They are in the card's row, and almost always in the API's form, so a listing reads nothing more.
ALTER TABLE cards ADD field_values jsonb NOT NULL DEFAULT '{}';

-- The fields whose values do not read as they are stored: those removed, or with an option removed or renamed. Kept by trigger.
ALTER TABLE boards
    ADD amended_field_ids text[] NOT NULL DEFAULT '{}',
    ADD amended_options   jsonb NOT NULL DEFAULT '{}'; -- by field, unless that is removed, then by key: the name, or null if removed

-- The index of cards.field_values, kept by trigger: a row for each value, or each option chosen.
CREATE TABLE field_entries (
    card_id  bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    field_id bigint NOT NULL,
    key      text COLLATE "C" NOT NULL, -- a folded text, a date or an option's key; else empty
    number   numeric NOT NULL, -- a number, or 1 for a ticked checkbox; else 0
    PRIMARY KEY (card_id, field_id, key)
);
CREATE INDEX field_entries_in_order ON field_entries (field_id, key, number, card_id);

--
-- Dependencies
--

CREATE TYPE link_kind AS ENUM ('blocked_by', 'related', 'duplicate_of');

-- A row reads as a sentence: the card is blocked by, related to, or a duplicate of the other. They may be on different boards.
CREATE TABLE card_links (
    card_id  bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    kind     link_kind NOT NULL,
    other_id bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    blocking boolean NOT NULL DEFAULT false, -- the other card is a blocker, and is open; kept by trigger
    PRIMARY KEY (card_id, kind, other_id),
    CONSTRAINT card_links_to_another_card CHECK (card_id <> other_id OR kind <> 'related') -- for the other kinds, that is a cycle
);
CREATE INDEX card_links_by_other ON card_links (other_id, kind, card_id);
CREATE UNIQUE INDEX card_links_related_once ON card_links (least(card_id, other_id), greatest(card_id, other_id)) WHERE kind = 'related';

ALTER TABLE cards ADD open_blockers integer NOT NULL DEFAULT 0; -- its links that are blocking; kept by trigger

--
-- Listings
--

CREATE INDEX cards_by_priority ON cards (board_id, priority, id) WHERE archived_at IS NULL;
CREATE INDEX cards_by_start_date ON cards (board_id, start_date, id) WHERE archived_at IS NULL;
CREATE INDEX cards_by_estimate ON cards (board_id, estimate, id) WHERE archived_at IS NULL;

-- How common a value is depends on its field.
CREATE STATISTICS field_entries_values (mcv) ON field_id, key, number FROM field_entries;

CREATE INDEX cards_blocked ON cards (board_id, id) WHERE (blocked OR open_blockers > 0) AND archived_at IS NULL;

-- The timeline's order. With the last day in it, cards that ended earlier are passed over without reading their rows.
CREATE INDEX cards_by_first_day ON cards (board_id, least(start_date, due_date), id, greatest(start_date, due_date))
    WHERE archived_at IS NULL AND least(start_date, due_date) IS NOT NULL;

--
-- Saved views
--

-- A view is of one board, or with none it is of All cards.
CREATE TABLE saved_views (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id bigint REFERENCES boards ON DELETE CASCADE,
    owner_id bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    name     short_name NOT NULL,
    settings jsonb NOT NULL CHECK (jsonb_typeof(settings) = 'object'), -- api.ViewSettings
    shared   boolean NOT NULL DEFAULT false, -- with the board's members
    team_id  bigint REFERENCES teams ON DELETE SET NULL, -- the team that a view across boards is shared with
    CONSTRAINT saved_views_sharing_valid CHECK (CASE WHEN board_id IS NULL THEN NOT shared ELSE team_id IS NULL END)
);
CREATE INDEX saved_views_by_board ON saved_views (board_id);
CREATE INDEX saved_views_by_owner ON saved_views (owner_id);
CREATE INDEX saved_views_by_team ON saved_views (team_id) WHERE team_id IS NOT NULL;

-- A calendar feed is a credential that reads one view, so it is audited, paused and ended as API tokens are.
ALTER TABLE credentials
    ADD view_id bigint REFERENCES saved_views ON DELETE CASCADE,
    DROP CONSTRAINT credentials_kind_check,
    ADD CONSTRAINT credentials_kind_check CHECK (kind IN ('session', 'read', 'write', 'calendar')),
    ADD CONSTRAINT credentials_view_valid CHECK ((kind = 'calendar') = (view_id IS NOT NULL));
CREATE UNIQUE INDEX credentials_one_feed_per_view ON credentials (view_id, user_id) WHERE view_id IS NOT NULL;

--
-- Search
--

-- A card's text as it is searched. It is apart from the card's row, since a new version of that would enter every index here
-- again. Triggers keep one row for each card, in place of a foreign key, whose check would slow every import.
CREATE TABLE card_texts (
    id          bigint NOT NULL, -- the card's
    board_id    bigint NOT NULL,
    indexed     boolean NOT NULL, -- false until a job has reached a card that came with very many others
    title_key   text COLLATE "C" NOT NULL,
    search_text text COLLATE "C" NOT NULL,
    named_cards text[] -- see card_names_in
);
INSERT INTO card_texts SELECT id, board_id, true, title_key, search_text FROM cards;
DROP INDEX cards_title_trigrams;
ALTER TABLE cards DROP search_text, ALTER title_key SET STATISTICS -1;
ALTER TABLE card_texts ADD PRIMARY KEY (id), ALTER title_key SET STATISTICS 400, ALTER search_text SET STATISTICS 400;
CREATE INDEX card_texts_by_board ON card_texts (board_id);
CREATE INDEX card_texts_to_index ON card_texts (board_id) WHERE NOT indexed;
CREATE INDEX card_texts_title_trigrams ON card_texts USING gin (title_key gin_trgm_ops) WHERE indexed;
CREATE INDEX card_texts_trigrams ON card_texts USING gin (search_text gin_trgm_ops) WHERE indexed;
CREATE INDEX card_texts_by_named_card ON card_texts USING gin (named_cards) WHERE named_cards IS NOT NULL;

-- Stored, since checking a match must not fold the text again.
ALTER TABLE comments ADD search_text text COLLATE "C" NOT NULL GENERATED ALWAYS AS (fold_text(body)) STORED;
ALTER TABLE attachments ADD search_text text COLLATE "C" NOT NULL GENERATED ALWAYS AS (fold_text(name)) STORED;
ALTER TABLE notes
    ADD title_key text COLLATE "C" NOT NULL GENERATED ALWAYS AS (btrim(fold_text(title))) STORED,
    ADD search_text text COLLATE "C" NOT NULL GENERATED ALWAYS AS (fold_text(title || E'\n' || body)) STORED;

CREATE INDEX comments_text_trigrams ON comments USING gin (search_text gin_trgm_ops);
CREATE INDEX attachments_name_trigrams ON attachments USING gin (search_text gin_trgm_ops);
CREATE INDEX notes_text_trigrams ON notes USING gin (search_text gin_trgm_ops);
ALTER TABLE comments ALTER search_text SET STATISTICS 400;

DROP FUNCTION search_card_ids, words_condition, named_condition;

--
-- Archiving a whole column
--

CREATE TYPE bulk_archive_state AS ENUM ('archiving', 'archived', 'restoring', 'restored');

-- The archiving of all of a column's cards. It is kept afterwards, so that it can be undone.
CREATE TABLE bulk_archives (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id   bigint NOT NULL,
    column_id  bigint NOT NULL,
    actor_id   bigint NOT NULL REFERENCES users, -- who started it, or its undoing
    state      bulk_archive_state NOT NULL DEFAULT 'archiving',
    total      integer NOT NULL,
    archived   integer NOT NULL DEFAULT 0,
    restored   integer NOT NULL DEFAULT 0,
    steps_done integer NOT NULL DEFAULT 0, -- falls again as it is undone
    refusal    text, -- why it stopped early
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    FOREIGN KEY (board_id, column_id) REFERENCES columns (board_id, id) ON DELETE CASCADE
);
CREATE INDEX bulk_archives_by_column ON bulk_archives (board_id, column_id);

-- What one write archives. It names memberships, so a card that has been moved or restored meanwhile is left alone.
CREATE TABLE bulk_archive_steps (
    bulk_archive_id bigint NOT NULL REFERENCES bulk_archives ON DELETE CASCADE,
    number          integer NOT NULL,
    membership_ids  bigint[] NOT NULL, -- once the step is done, only those that it ended
    PRIMARY KEY (bulk_archive_id, number)
);

--
-- Pages of long lists
--

-- Leaves out what moves and comments write, so that those pay nothing for it.
CREATE INDEX changes_in_history ON changes (card_id, at, (id * 2 + 1)) WHERE field NOT IN ('position', 'spacing', 'derived', 'version', 'comment');

-- The card's own parent, so that a walk down a tree can pass over the leaves.
ALTER TABLE rollups ADD parent_id bigint;
UPDATE rollups r SET parent_id = c.parent_id FROM cards c WHERE c.id = r.card_id AND c.parent_id IS NOT NULL;
CREATE INDEX rollups_by_parent ON rollups (parent_id) WHERE parent_id IS NOT NULL;
DROP INDEX cards_by_parent;
CREATE INDEX cards_by_parent ON cards (parent_id, due_date) INCLUDE (id, board_id) WHERE parent_id IS NOT NULL;

CREATE INDEX users_by_name ON users (fold_text(name), id);
CREATE INDEX users_name_trigrams ON users USING gin (fold_text(name || ' @' || handle) gin_trgm_ops) WITH (fastupdate = off);
CREATE INDEX users_address_trigrams ON users USING gin (fold_text(name || ' @' || handle || ' ' || email) gin_trgm_ops) WITH (fastupdate = off);
CREATE INDEX teams_by_name ON teams (fold_text(name), id);
CREATE INDEX team_maintainers ON team_members (team_id, user_id) WHERE maintainer;

CREATE INDEX audit_log_trigrams ON audit_log USING gin (search_text gin_trgm_ops) WITH (gin_pending_list_limit = 64);
CREATE INDEX audit_log_by_subject ON audit_log (subject, id);
CREATE INDEX audit_log_by_actor ON audit_log (actor_id, id) WHERE actor_id IS NOT NULL;
CREATE INDEX audit_log_by_user ON audit_log (user_id, id) WHERE user_id IS NOT NULL;
CREATE INDEX audit_log_by_team ON audit_log (team_id, id) WHERE team_id IS NOT NULL;
CREATE INDEX audit_log_by_board ON audit_log (board_id, id) WHERE board_id IS NOT NULL;

--
-- Analytics
--

-- Cards in such a column are in progress, but nobody works on them.
ALTER TABLE columns
    ADD waiting boolean NOT NULL DEFAULT false,
    ADD CONSTRAINT columns_waiting_valid CHECK (NOT waiting OR kind = 'doing');

COMMENT ON SCHEMA analytics IS 'Cards, their history and flow metrics. Join the views on board_id, and on card_id where both have it.';

