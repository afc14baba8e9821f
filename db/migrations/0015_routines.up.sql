--
-- Templates and recurring cards
--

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

-- A card to be made in the image of another.
CREATE TYPE card_copy AS (source_id bigint, id bigint, column_id bigint, position bigint, title text, parent_id bigint);

--
-- Rules
--

-- The rules that people give their boards. The JSON is in the API's form, and may name things that have since gone.
CREATE TABLE board_rules (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id     bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    name         short_name NOT NULL,
    trigger      jsonb NOT NULL,
    condition    jsonb NOT NULL, -- a filter
    actions      jsonb NOT NULL,
    author_id    bigint NOT NULL REFERENCES users, -- whose rights it uses
    paused       boolean NOT NULL,
    pause_reason text NOT NULL DEFAULT '', -- if it paused by itself
    after_rev    bigint NOT NULL, -- it answers only later revisions
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    timed        boolean NOT NULL GENERATED ALWAYS AS (trigger ->> 'type' IN ('card.due', 'card.stayed')) STORED
);
CREATE INDEX board_rules_by_board ON board_rules (board_id, id);

-- Each rule's log. It also tells which of the record's commands were a rule's, and in which chain.
CREATE TABLE rule_runs (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    rule_id    bigint NOT NULL REFERENCES board_rules ON DELETE CASCADE,
    card_id    bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    outcome    text NOT NULL CHECK (outcome IN ('done', 'refused', 'stopped')),
    reason     text NOT NULL, -- why it was not done
    chain      bigint NOT NULL,
    depth      integer NOT NULL, -- in the chain, from 1
    set_off_by bigint REFERENCES users, -- whose change began the chain
    rev        bigint, -- with command, its place in the record; null if it changed nothing
    command    bigint,
    at         timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE SEQUENCE rule_chains;
CREATE INDEX rule_runs_by_rule ON rule_runs (rule_id, id);
CREATE INDEX rule_runs_by_card ON rule_runs (card_id, rev, command);
CREATE INDEX rule_runs_by_time ON rule_runs (at);
CREATE UNIQUE INDEX rule_runs_once_in_chain ON rule_runs (rule_id, chain) WHERE outcome <> 'stopped';

-- The stays and due dates that timed rules have answered.
CREATE TABLE rule_occasions (
    card_id  bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    rule_id  bigint NOT NULL REFERENCES board_rules ON DELETE CASCADE,
    occasion text NOT NULL, -- a membership's id, or a date
    PRIMARY KEY (card_id, rule_id, occasion)
);
CREATE INDEX rule_occasions_by_rule ON rule_occasions (rule_id);
