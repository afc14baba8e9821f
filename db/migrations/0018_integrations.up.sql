DROP FUNCTION create_webhook, edit_webhook, claim_delivery, finish_delivery;

ALTER TABLE webhooks
    ADD format text NOT NULL DEFAULT 'json' CHECK (format IN ('json', 'slack', 'mattermost', 'discord', 'teams')),
    ADD events text[] NOT NULL DEFAULT '{card.created,card.moved,card.updated,card.archived,card.restored,card.deleted,card.commented}',
    ADD sealed_url bytea,                 -- url is then shortened; the server seals the first version's as it starts
    ADD held_until timestamptz,           -- what the receiver last asked for with Retry-After
    ADD failure text NOT NULL DEFAULT ''; -- why the latest attempt failed, if it did

--
-- Trackers and pull requests
--

-- A repository is known by its host and its id there. The host is 'github' for the server's own GitHub,
-- wherever that is, and otherwise the server's address without its scheme.
ALTER TABLE trackers
    ADD provider            text NOT NULL DEFAULT 'github' CHECK (provider IN ('github', 'gitea', 'forgejo')),
    ADD server_url          text NOT NULL DEFAULT '', -- empty for GitHub, which the operator chooses
    ADD host                text NOT NULL DEFAULT 'github',
    ADD sync_issues         boolean NOT NULL DEFAULT true,
    ADD comments_since      timestamptz, -- members' later comments are sent; null if comments do not sync
    ADD pull_requests_since timestamptz, -- what happens later can move cards; null if pull requests are not followed
    ADD review_column_id    bigint, -- where a card goes when its pull request opens
    ADD merged_column_id    bigint,
    ADD comment_bookmark    jsonb NOT NULL DEFAULT '{}',
    ADD pull_bookmark       jsonb NOT NULL DEFAULT '{}',
    ADD branches_etag       text NOT NULL DEFAULT '',
    ALTER open_column_id DROP NOT NULL,
    ALTER closed_column_id DROP NOT NULL,
    ADD FOREIGN KEY (board_id, review_column_id) REFERENCES columns (board_id, id),
    ADD FOREIGN KEY (board_id, merged_column_id) REFERENCES columns (board_id, id);

ALTER TABLE issue_links
    ADD host text NOT NULL DEFAULT 'github',
    ADD superseded boolean NOT NULL DEFAULT false, -- the card gave its issue to one that came from another board
    DROP CONSTRAINT issue_links_pkey,
    DROP CONSTRAINT issue_links_board_id_repository_id_issue_number_key,
    DROP CONSTRAINT issue_links_card_id_repository_id_board_id_key,
    ADD PRIMARY KEY (board_id, host, repository_id, marker),
    ADD CONSTRAINT one_link_for_issue UNIQUE (board_id, host, repository_id, issue_number),
    ADD CONSTRAINT one_link_for_card UNIQUE (card_id, host, repository_id, board_id);
ALTER TABLE issue_links ALTER host DROP DEFAULT;

-- Pairs a card's comment with an issue's. One is the original, and only its changes are followed.
-- A link outlasts its comment, so that a deleted one does not come back.
CREATE TABLE comment_links (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    card_id        bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    host           text NOT NULL,
    repository_id  bigint NOT NULL,
    comment_id     bigint REFERENCES comments ON DELETE SET NULL,
    remote_id      bigint, -- null until the copy is known to exist
    outgoing       boolean NOT NULL, -- the original is the card's
    marker         text NOT NULL DEFAULT '', -- random; a copy that we make carries it
    written_at     timestamptz NOT NULL DEFAULT 'epoch', -- when the text that both sides have was written
    detached       boolean NOT NULL DEFAULT false, -- nothing more is sent
    create_sent_at timestamptz, -- of a request to create the copy that was never answered
    problem        text NOT NULL DEFAULT '',
    failed_text_at timestamptz, -- when the text that could not be sent was written
    retry_at       timestamptz NOT NULL DEFAULT 'epoch',
    UNIQUE (card_id, host, repository_id, remote_id),
    UNIQUE (comment_id, host, repository_id)
);

-- A pull request, once for each card that it names.
CREATE TABLE pull_requests (
    card_id       bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    host          text NOT NULL,
    repository_id bigint NOT NULL,
    number        bigint NOT NULL,
    repository    text NOT NULL,
    title         text NOT NULL,
    url           text NOT NULL,
    branch        text NOT NULL,
    state         text NOT NULL CHECK (state IN ('draft', 'open', 'merged', 'closed')),
    from_fork     boolean NOT NULL,
    updated_at    timestamptz NOT NULL,
    problem       text NOT NULL DEFAULT '', -- why it did not move the card
    PRIMARY KEY (card_id, host, repository_id, number)
);
CREATE INDEX pull_requests_by_number ON pull_requests (host, repository_id, number);

-- The branches of a board's repository that name one of its cards.
CREATE TABLE branches (
    board_id bigint NOT NULL REFERENCES trackers ON DELETE CASCADE,
    name     text NOT NULL,
    card_id  bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    url      text NOT NULL,
    PRIMARY KEY (board_id, name)
);
CREATE INDEX branches_by_card ON branches (card_id);

-- Paces the writes made with one token, on whichever boards. Each write moves paid_until on.
CREATE TABLE token_paces (
    token_hash bytea PRIMARY KEY,
    paid_until timestamptz NOT NULL
);

DROP FUNCTION connect_tracker, edit_tracker, check_tracker_columns, place_synced_card;
