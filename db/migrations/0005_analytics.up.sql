-- The views in this schema are a public interface: columns are only ever added. Any login may
-- query them, since they decide for themselves which boards it sees. A stranger sees none.
CREATE SCHEMA analytics;
COMMENT ON SCHEMA analytics IS 'Flow metrics, read from the history of cards. Filter every view by board_id.';
GRANT USAGE ON SCHEMA analytics TO PUBLIC;
ALTER DEFAULT PRIVILEGES IN SCHEMA analytics GRANT SELECT ON TABLES TO PUBLIC;

-- A database login that sees, through those views, the boards of a user.
CREATE TABLE analysts (
    login      text PRIMARY KEY,
    user_id    bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- Holds one board's whole history side by side, in the order that flow_moves reads it.
CREATE INDEX memberships_history ON memberships (board_id, card_id, entered_at DESC, id DESC)
    INCLUDE (column_id, left_at, history_missing);
