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

ALTER TABLE inbox_items
    DROP CONSTRAINT inbox_items_kind_check,
    ADD CHECK (kind IN ('mention', 'assignment', 'comment', 'moved', 'left', 'blocked', 'unblocked', 'blockers_open', 'blockers_cleared',
                        'due_changed', 'archived', 'restored', 'due_tomorrow', 'due_today', 'changes'));
