--
-- Flow figures
--

-- Finds the visits that began or ended since some moment. Queries spell out its expression, which no other index can serve.
-- Its condition is always true, and keeps it from queries that do not compare entered_at, such as a move's.
CREATE INDEX memberships_by_time ON memberships (column_id, coalesce(left_at, 'infinity'), entered_at, card_id) INCLUDE (left_at)
    WHERE entered_at IS NOT NULL;

CREATE INDEX changes_blocking_by_time ON changes (board_id, at) WHERE field IN ('blocked', 'open_blockers');
CREATE INDEX changes_blocking_by_card ON changes (card_id) WHERE field IN ('blocked', 'open_blockers');

-- The last column of each card that was archived or has left the board. Kept by trigger, like its count.
CREATE TABLE exits (
    board_id  bigint NOT NULL,
    card_id   bigint NOT NULL,
    column_id bigint NOT NULL,
    PRIMARY KEY (board_id, card_id),
    FOREIGN KEY (board_id, column_id) REFERENCES columns (board_id, id) ON DELETE CASCADE
);
ALTER TABLE column_counts ADD exits integer NOT NULL DEFAULT 0;

INSERT INTO exits (board_id, card_id, column_id)
SELECT board_id, card_id, column_id
FROM (SELECT DISTINCT ON (board_id, card_id) board_id, card_id, column_id, left_at FROM memberships ORDER BY board_id, card_id, entered_at DESC, id DESC) latest
WHERE left_at IS NOT NULL AND (board_id, card_id) NOT IN (SELECT board_id, card_id FROM departures WHERE replaced);
UPDATE column_counts n SET exits = counted.cards
FROM (SELECT column_id, count(*) AS cards FROM exits GROUP BY column_id) counted WHERE n.column_id = counted.column_id;

-- The ids that the analytics views start from, kept by trigger. db/views/flow_board_keys.sql says why.
-- Row security needs its reader to have the grant. Nobody else may use the schema, so only those views can name the tables.
CREATE SCHEMA analytics_keys;
CREATE TABLE analytics_keys.board_ids (board_id bigint PRIMARY KEY);
CREATE TABLE analytics_keys.card_ids (board_id bigint, card_id bigint, PRIMARY KEY (board_id, card_id));

-- The ten that are no board's keep the planner from thinking that all boards cost as little as one.
INSERT INTO analytics_keys.board_ids SELECT id FROM boards UNION ALL SELECT generate_series(-10, -1);
INSERT INTO analytics_keys.card_ids SELECT board_id, id FROM cards UNION SELECT board_id, card_id FROM departures;

-- A hash index has no order, which would tempt the planner to read every board's cards for a merge join.
CREATE INDEX card_ids_by_card ON analytics_keys.card_ids USING hash (card_id);
ALTER TABLE analytics_keys.board_ids ENABLE ROW LEVEL SECURITY;
ALTER TABLE analytics_keys.card_ids ENABLE ROW LEVEL SECURITY;
GRANT SELECT (board_id) ON analytics_keys.board_ids TO PUBLIC;
GRANT SELECT (board_id, card_id) ON analytics_keys.card_ids TO PUBLIC;
ANALYZE analytics_keys.board_ids, analytics_keys.card_ids;
