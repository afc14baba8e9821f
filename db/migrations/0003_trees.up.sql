-- Both tables are kept by triggers, from cards.parent_id.

-- What each child adds to its parent. A child that is left out adds nothing.
CREATE TABLE child_links (
    card_id      bigint PRIMARY KEY, -- no foreign keys: a deleted card's link must outlast it, to be subtracted
    parent_id    bigint NOT NULL,
    share        smallint CHECK (share BETWEEN 0 AND 100), -- null: an even part of what the others leave
    share_pinned boolean NOT NULL DEFAULT false,           -- someone set it
    counted      boolean NOT NULL DEFAULT false,
    progress     smallint NOT NULL DEFAULT 0,
    size         numeric NOT NULL DEFAULT 0 -- its estimate or, with none, the sum of its children's
) WITH (fillfactor = 80);
CREATE INDEX child_links_by_parent ON child_links (parent_id, card_id);
CREATE INDEX child_links_with_share ON child_links (parent_id, card_id) WHERE share IS NOT NULL;

-- Each parent's sums over its links: enough to give its progress by any rule.
CREATE TABLE rollups (
    card_id        bigint PRIMARY KEY REFERENCES cards ON DELETE CASCADE,
    children       integer NOT NULL DEFAULT 0,
    shares         integer NOT NULL DEFAULT 0,
    evens          integer NOT NULL DEFAULT 0, -- children with a null share
    -- The rest are over counted children. Each *_progress is a sum of weight times progress.
    counted        integer NOT NULL DEFAULT 0,
    done           integer NOT NULL DEFAULT 0,
    count_progress bigint  NOT NULL DEFAULT 0,
    share_weight   integer NOT NULL DEFAULT 0,
    share_progress bigint  NOT NULL DEFAULT 0,
    even_weight    integer NOT NULL DEFAULT 0,
    even_progress  bigint  NOT NULL DEFAULT 0,
    size_weight    numeric NOT NULL DEFAULT 0,
    size_progress  numeric NOT NULL DEFAULT 0
) WITH (fillfactor = 70);
