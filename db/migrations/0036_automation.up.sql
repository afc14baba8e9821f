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

ALTER TABLE record_cursors
    DROP CONSTRAINT record_cursors_reader_check,
    ADD CONSTRAINT record_cursors_reader_check CHECK (reader IN ('inbox', 'webhook', 'automation'));
CREATE INDEX record_cursors_by_reader ON record_cursors (reader);
