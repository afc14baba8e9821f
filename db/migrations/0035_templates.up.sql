-- What a new card starts with. Labels and people that have since left the board are passed over when it is read.
CREATE TABLE card_templates (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id     bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    name         short_name NOT NULL,
    title        text NOT NULL DEFAULT '' CHECK (length(title) <= 1000), -- blank takes the name
    description  text NOT NULL DEFAULT '' CHECK (length(description) <= 65536),
    priority     card_priority,
    estimate     numeric CONSTRAINT cards_estimate_valid CHECK (estimate BETWEEN 0 AND 1000000 AND estimate = round(estimate, 2)),
    due_in_days  integer CHECK (due_in_days BETWEEN 0 AND 3650),
    label_ids    bigint[] NOT NULL DEFAULT '{}',
    assignee_ids bigint[] NOT NULL DEFAULT '{}',
    field_values jsonb NOT NULL DEFAULT '{}' -- as in cards
);
CREATE INDEX card_templates_by_board ON card_templates (board_id);

CREATE TYPE schedule_frequency AS ENUM ('daily', 'weekly', 'monthly', 'yearly', 'after_done');

-- Makes a card from a template on certain dates, which are civil dates in the board's time zone.
CREATE TABLE schedules (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id    bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    template_id bigint REFERENCES card_templates ON DELETE SET NULL,
    column_id   bigint NOT NULL,
    author_id   bigint NOT NULL REFERENCES users,
    frequency   schedule_frequency NOT NULL,
    every       integer NOT NULL CHECK (every BETWEEN 1 AND 365),
    weekdays    integer[] NOT NULL CHECK (weekdays <@ '{1,2,3,4,5,6,7}'), -- Monday is 1
    starts_on   date NOT NULL,
    paused      boolean NOT NULL,
    not_before  date NOT NULL, -- earlier dates have been made, or passed over
    refusal     text, -- why the card that is due could not be made
    CHECK ((frequency = 'weekly') = (weekdays <> '{}')),
    FOREIGN KEY (board_id, column_id) REFERENCES columns (board_id, id) ON DELETE CASCADE
);
CREATE INDEX schedules_by_board ON schedules (board_id);
CREATE INDEX schedules_by_template ON schedules (template_id);
CREATE INDEX schedules_by_date ON schedules (not_before) WHERE NOT paused;

-- The primary key is what makes each occurrence happen once.
CREATE TABLE occurrences (
    schedule_id bigint NOT NULL REFERENCES schedules ON DELETE CASCADE,
    date        date NOT NULL,
    card_id     bigint REFERENCES cards ON DELETE SET NULL,
    PRIMARY KEY (schedule_id, date)
);
CREATE INDEX occurrences_by_card ON occurrences (card_id);

ALTER TABLE board_profiles ADD is_template boolean NOT NULL DEFAULT false;

-- A card to be made in the image of another.
CREATE TYPE card_copy AS (source_id bigint, id bigint, column_id bigint, position bigint, title text, parent_id bigint);
