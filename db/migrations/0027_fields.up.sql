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
ALTER TABLE taken_cards ADD field_values jsonb NOT NULL DEFAULT '{}';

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
