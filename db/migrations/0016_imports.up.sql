-- Everyone whom a board's file names. Cards and history hold the names themselves.
CREATE TABLE imported_people (
    board_id      bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    name          text NOT NULL,
    email         text NOT NULL DEFAULT '', -- as the file gave it, like the username
    username      text NOT NULL DEFAULT '',
    comments      integer NOT NULL DEFAULT 0, -- what the file says that they wrote and did, until they claim it
    actions       integer NOT NULL DEFAULT 0,
    user_id       bigint, -- the member whom an owner matched
    awaited_email text, -- whoever joins the board with this address is matched
    PRIMARY KEY (board_id, name),
    FOREIGN KEY (board_id, user_id) REFERENCES members ON DELETE SET NULL (user_id),
    CHECK (user_id IS NULL OR awaited_email IS NULL)
);
CREATE INDEX imported_people_by_member ON imported_people (board_id, user_id) WHERE user_id IS NOT NULL;
CREATE INDEX imported_people_awaited ON imported_people (board_id) WHERE awaited_email IS NOT NULL;

CREATE INDEX cards_by_old_assignee ON cards USING gin (old_assignees) WHERE old_assignees <> '{}';

-- Earlier imports left only the names. The sync signs its work in the same columns.
INSERT INTO imported_people (board_id, name, comments, actions)
SELECT board_id, name, sum(comments), sum(actions)
FROM (
    SELECT board_id, unnest(old_assignees), 0, 0 FROM cards
    UNION ALL
    SELECT c.board_id, m.author_name, 1, 0 FROM comments m JOIN cards c ON c.id = m.card_id
    UNION ALL
    SELECT board_id, moved_by_name, 0, 1 FROM memberships
    UNION ALL
    SELECT board_id, actor_name, 0, 1 FROM changes WHERE field <> 'comment'
    UNION ALL
    SELECT board_id, saved_by_name, 0, 1 FROM notes
    UNION ALL
    SELECT board_id, saved_by_name, 0, 1 FROM canvases
) AS named (board_id, name, comments, actions)
WHERE name NOT IN ('', 'GitHub') AND board_id IN (SELECT id FROM boards)
GROUP BY board_id, name;

-- How a board's file was last read, so that a newer export is read the same way.
CREATE TABLE board_imports (
    board_id bigint PRIMARY KEY REFERENCES boards ON DELETE CASCADE,
    format   text NOT NULL,
    choices  jsonb NOT NULL,
    ids      jsonb NOT NULL -- of the file's columns, labels and fields, which may be renamed or deleted here
);

-- What the last file said of each card: see internal/transfer/facts. A row outlives its card, which therefore stays deleted.
-- It has no foreign key, whose check would slow every import, and goes when its board is purged.
CREATE TABLE imported_cards (
    board_id bigint NOT NULL,
    key      text COLLATE "C" NOT NULL,
    card_id  bigint NOT NULL,
    facts    jsonb NOT NULL,
    PRIMARY KEY (board_id, key)
);

-- The revisions that newer exports made, which rules and watchers pass over.
CREATE TABLE reimports (
    board_id bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    rev      bigint NOT NULL,
    PRIMARY KEY (board_id, rev)
);

-- See visits_of_columns.sql.
ALTER TABLE memberships DROP CONSTRAINT memberships_board_id_column_id_fkey;
