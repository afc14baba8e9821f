DROP FUNCTION touched_boards(bigint, bigint, bigint[], bigint[], bigint, bigint, bigint, bigint, boolean);
DROP FUNCTION lock_out_other_writers();

-- A deleted board, and the cards of a deleted column, stay out of sight until a job has purged them.
ALTER TABLE boards ADD deleted_at timestamptz;
CREATE INDEX boards_deleted ON boards (id) WHERE deleted_at IS NOT NULL;
ALTER TABLE columns ADD deleted_by bigint REFERENCES users;
CREATE INDEX columns_deleted ON columns (id) WHERE deleted_at IS NOT NULL;
