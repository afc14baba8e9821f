DROP FUNCTION touched_boards(bigint, bigint, bigint[], bigint[], bigint, bigint, bigint, bigint, boolean);
DROP FUNCTION lock_out_other_writers();

-- A deleted board, and the cards of a deleted column, stay out of sight until a job has purged them.
ALTER TABLE boards ADD deleted_at timestamptz;
CREATE INDEX boards_deleted ON boards (id) WHERE deleted_at IS NOT NULL;
ALTER TABLE columns ADD deleted_by bigint REFERENCES users;
CREATE INDEX columns_deleted ON columns (board_id) WHERE deleted_at IS NOT NULL;

-- Apart from columns, which every move reads. While an analyst's transaction is open, each new count
-- leaves a dead row version that a reader must step over.
CREATE TABLE column_counts (
    column_id bigint PRIMARY KEY REFERENCES columns ON DELETE CASCADE,
    cards     integer NOT NULL DEFAULT 0 -- live memberships, kept by trigger
) WITH (fillfactor = 10);
INSERT INTO column_counts SELECT id, card_count FROM columns;
ALTER TABLE columns DROP card_count;
DROP FUNCTION add_to_column_count;
