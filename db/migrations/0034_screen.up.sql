CREATE TYPE bulk_archive_state AS ENUM ('archiving', 'archived', 'restoring', 'restored');

-- The archiving of all of a column's cards. It is kept afterwards, so that it can be undone.
CREATE TABLE bulk_archives (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id   bigint NOT NULL,
    column_id  bigint NOT NULL,
    actor_id   bigint NOT NULL REFERENCES users, -- who started it, or its undoing
    state      bulk_archive_state NOT NULL DEFAULT 'archiving',
    total      integer NOT NULL,
    archived   integer NOT NULL DEFAULT 0,
    restored   integer NOT NULL DEFAULT 0,
    steps_done integer NOT NULL DEFAULT 0, -- falls again as it is undone
    refusal    text, -- why it stopped early
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    FOREIGN KEY (board_id, column_id) REFERENCES columns (board_id, id) ON DELETE CASCADE
);
CREATE INDEX bulk_archives_by_column ON bulk_archives (board_id, column_id);

-- What one write archives. It names memberships, so a card that has been moved or restored meanwhile is left alone.
CREATE TABLE bulk_archive_steps (
    bulk_archive_id bigint NOT NULL REFERENCES bulk_archives ON DELETE CASCADE,
    number          integer NOT NULL,
    membership_ids  bigint[] NOT NULL, -- once the step is done, only those that it ended
    PRIMARY KEY (bulk_archive_id, number)
);
