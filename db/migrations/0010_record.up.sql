-- One record of what happens to cards takes the place of card_changes and of the facts that webhooks gathered.
DROP VIEW card_events;
DROP FUNCTION announce, announce_cards_of_rows, announce_and_count_memberships, record_card_changes, record_tag_changes, credit_github, announce_by_id, deliver_mentions,
    record_webhook_events, card_webhook_events, webhook_event, webhook_column, watch_board, watched_boards, card_fact, note_facts,
    note_card_facts, note_place_facts, note_tag_facts, note_comment_facts CASCADE;

-- A row of the record, here or in memberships, names the revision and the command that made it.
-- Commands count up within a revision. What happened before the record began, or before an
-- import, is in revision 0, where the command is the time in microseconds.
ALTER TABLE card_changes RENAME TO changes;
ALTER TABLE changes RENAME changed_by TO actor_id;
ALTER TABLE changes RENAME changed_by_name TO actor_name;
ALTER TABLE changes RENAME changed_at TO at;
ALTER TABLE changes RENAME CONSTRAINT card_changes_pkey TO changes_pkey;
ALTER TABLE changes RENAME CONSTRAINT card_changes_changed_by_fkey TO changes_actor_id_fkey;
ALTER SEQUENCE card_changes_id_seq RENAME TO changes_id_seq;
DROP INDEX card_changes_by_card;
ALTER TABLE changes
    DROP CONSTRAINT card_changes_card_id_fkey, -- a deleted card leaves a marker
    ADD rev     bigint NOT NULL DEFAULT 0,
    ADD command bigint,
    ADD old_id  bigint, -- the label, user, comment or column that a value stands for
    ADD new_id  bigint;
ALTER TABLE changes
    ALTER command TYPE bigint USING extract(epoch FROM at) * 1000000,
    ALTER command SET NOT NULL,
    ALTER field TYPE text USING
        CASE field WHEN 'parent' THEN 'parent_id' WHEN 'label' THEN 'label_ids' WHEN 'assignee' THEN 'assignee_ids' ELSE field END;
INSERT INTO changes (board_id, command, card_id, field, new_id, actor_id, actor_name, at)
SELECT c.board_id, extract(epoch FROM m.created_at) * 1000000, c.id, 'comment', m.id, m.author_id, m.author_name, m.created_at
FROM comments m JOIN cards c ON c.id = m.card_id ORDER BY m.id;
-- The actor is here, and in memberships_by_revision, so that a search for one person's doings reads nobody else's rows.
CREATE INDEX changes_in_order ON changes (board_id, rev, command, card_id, actor_id);
CREATE INDEX changes_by_card ON changes (card_id, board_id, rev, command, id);

DROP INDEX memberships_by_column; -- memberships_history finds a board's rows as well
ALTER TABLE memberships
    ADD rev        bigint NOT NULL DEFAULT 0,
    ADD command    bigint,
    ADD updated_at timestamptz(3), -- the card's; here, since a move writes this row anyway, and a column sorts by it
    ADD respacings integer NOT NULL DEFAULT 0; -- raised by make_room, which tells its shifts from a reordering
ALTER TABLE memberships
    ALTER command TYPE bigint USING extract(epoch FROM entered_at) * 1000000,
    ALTER command SET NOT NULL,
    ALTER updated_at TYPE timestamptz(3) USING date_trunc('milliseconds', entered_at),
    ALTER updated_at SET NOT NULL;
ALTER TABLE cards ADD created_by bigint REFERENCES users;

-- Filling these in changes nothing that anyone must hear of.
ALTER TABLE memberships DISABLE TRIGGER USER;
ALTER TABLE cards DISABLE TRIGGER USER;
UPDATE memberships m SET updated_at = latest.at
FROM (SELECT card_id, date_trunc('milliseconds', max(at)) AS at FROM changes GROUP BY card_id) latest
WHERE m.card_id = latest.card_id AND m.left_at IS NULL AND m.updated_at < latest.at;
UPDATE cards c SET created_by = first.moved_by
FROM (SELECT DISTINCT ON (card_id) card_id, moved_by, history_missing FROM memberships ORDER BY card_id, entered_at, id) first
WHERE c.id = first.card_id AND first.moved_by IS NOT NULL AND NOT first.history_missing;
ALTER TABLE memberships ENABLE TRIGGER USER;
ALTER TABLE cards ENABLE TRIGGER USER;
CREATE INDEX memberships_by_revision ON memberships (board_id, rev, command, card_id, moved_by);
CREATE INDEX memberships_by_update ON memberships (column_id, updated_at, card_id) WHERE left_at IS NULL;

-- The record can say what changed after this revision, and not after an earlier one.
ALTER TABLE boards ADD recorded_after bigint NOT NULL DEFAULT 0;
UPDATE boards SET recorded_after = rev;

-- How far each member has read a board's activity.
CREATE TABLE activity_seen (
    board_id bigint NOT NULL,
    user_id  bigint NOT NULL,
    rev      bigint NOT NULL,
    PRIMARY KEY (board_id, user_id),
    FOREIGN KEY (board_id, user_id) REFERENCES members ON DELETE CASCADE
);

ALTER TABLE webhooks ADD paused_rev bigint; -- the last revision before it was paused
UPDATE webhooks w SET paused_rev = b.rev FROM boards b WHERE b.id = w.board_id AND w.paused;

-- The place in a board's record up to which a reader has done its work.
CREATE TABLE record_cursors (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    reader     text NOT NULL CHECK (reader IN ('inbox', 'webhook', 'automation')),
    board_id   bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    webhook_id bigint UNIQUE REFERENCES webhooks ON DELETE CASCADE,
    rev        bigint NOT NULL,
    command    bigint NOT NULL DEFAULT 0,
    card_id    bigint NOT NULL DEFAULT 0,
    resume_at  timestamptz, -- for a reader that rests after heavy work
    UNIQUE NULLS NOT DISTINCT (board_id, reader, webhook_id),
    CHECK ((reader = 'webhook') = (webhook_id IS NOT NULL))
) WITH (fillfactor = 50);
CREATE INDEX record_cursors_by_reader ON record_cursors (reader);
INSERT INTO record_cursors (reader, board_id, webhook_id, rev)
SELECT 'webhook', w.board_id, w.id, b.rev + 1 FROM webhooks w JOIN boards b ON b.id = w.board_id
UNION ALL
SELECT 'inbox', id, NULL, rev + 1 FROM boards;

CREATE TYPE record_place AS (rev bigint, command bigint, card_id bigint);

ALTER TABLE webhook_deliveries ADD event_seq bigint; -- the event's first row in card_events
CREATE UNIQUE INDEX webhook_deliveries_once ON webhook_deliveries (webhook_id, event_seq);

-- What a trigger knows of a change. record_changes adds the rest.
CREATE TYPE new_change AS (board_id bigint, card_id bigint, field text, old_value text, new_value text, old_id bigint, new_id bigint);
