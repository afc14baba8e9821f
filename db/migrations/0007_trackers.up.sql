-- Half of the key that seals trackers' tokens and webhooks' secrets. The operator can supply the other half.
ALTER TABLE secrets ADD COLUMN sealing_key bytea NOT NULL DEFAULT uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid());

-- A board's connection to a GitHub repository.
CREATE TABLE trackers (
    board_id         bigint PRIMARY KEY REFERENCES boards ON DELETE CASCADE,
    repository_id    bigint NOT NULL, -- GitHub's, which outlasts a renaming
    repository       text NOT NULL,   -- owner/name
    sealed_token     bytea NOT NULL,
    connected_by     bigint NOT NULL REFERENCES users, -- whose token it is
    webhook_secret   text NOT NULL DEFAULT replace(gen_random_uuid()::text || gen_random_uuid()::text, '-', ''),
    open_column_id   bigint NOT NULL,
    closed_column_id bigint NOT NULL,
    publish_after    bigint, -- cards with a higher number become issues; null if none do
    bookmark         jsonb NOT NULL DEFAULT '{}', -- how far the list of issues has been read
    synced_rev       bigint NOT NULL DEFAULT -1,  -- the board's revision when nothing was left to send
    synced_at        timestamptz,
    problem          text NOT NULL DEFAULT '', -- why the last pass failed, for people
    failures         integer NOT NULL DEFAULT 0, -- in a row
    asked            boolean NOT NULL DEFAULT true, -- for a poll ahead of poll_at
    poll_at          timestamptz NOT NULL DEFAULT clock_timestamp(),
    paused_until     timestamptz NOT NULL DEFAULT '-infinity', -- by a rate limit, which asking does not lift
    lease            text, -- held by the one pass that may run
    leased_until     timestamptz NOT NULL DEFAULT '-infinity',
    FOREIGN KEY (board_id, open_column_id) REFERENCES columns (board_id, id),
    FOREIGN KEY (board_id, closed_column_id) REFERENCES columns (board_id, id)
) WITH (fillfactor = 10);

-- Pairs a card with an issue. A link outlasts its card and its tracker, so that a deleted
-- card does not come back, and connecting again makes no twins.
CREATE TABLE issue_links (
    board_id      bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    repository_id bigint NOT NULL,
    marker        text NOT NULL, -- random; an issue that we create carries it in its body
    card_id       bigint REFERENCES cards ON DELETE SET NULL,
    issue_number  bigint, -- null until the issue is known to exist
    issue_url     text NOT NULL DEFAULT '',
    updated_at    timestamptz NOT NULL DEFAULT 'epoch', -- the issue's, when it was last absorbed
    bases         jsonb NOT NULL, -- each side's last agreed values
    unread        boolean NOT NULL DEFAULT false, -- the issue may have changes that were not absorbed
    settled_print text, -- the card's print when there was nothing left to do
    create_sent_at timestamptz, -- of a request to create the issue that was never answered
    problem       text NOT NULL DEFAULT '',
    failures      integer NOT NULL DEFAULT 0, -- since it was last settled
    retry_at      timestamptz NOT NULL DEFAULT 'epoch',
    PRIMARY KEY (board_id, repository_id, marker),
    UNIQUE (board_id, repository_id, issue_number),
    UNIQUE (card_id, repository_id, board_id)
);

-- An issue that one of the board's limits refused, kept so that the list can be read on.
CREATE TABLE waiting_issues (
    board_id     bigint NOT NULL REFERENCES trackers ON DELETE CASCADE,
    issue_number bigint NOT NULL,
    marker       text NOT NULL,
    title        text NOT NULL,
    listed       bytea NOT NULL, -- GitHub's JSON, which may have a NUL that jsonb would refuse
    problem      text NOT NULL,
    tried_at     timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (board_id, issue_number)
);
CREATE INDEX waiting_issues_in_turn ON waiting_issues (board_id, tried_at);
