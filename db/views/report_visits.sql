CREATE OR REPLACE VIEW report_visits WITH (security_barrier) AS
SELECT v.board_id, v.card_id,
       (SELECT CASE board_id WHEN v.board_id THEN title END FROM cards WHERE id = v.card_id)::text AS title,
       v.column_id, (SELECT name FROM columns WHERE id = v.column_id)::text AS column_name,
       (SELECT kind FROM columns WHERE id = v.column_id)::text AS kind,
       v.entered_at, v.left_at, v.seconds, v.estimated::boolean AS estimated
FROM flow_visits v;

CREATE OR REPLACE VIEW analytics.visits AS
SELECT k.board_id, k.board_name, k.card_id, r.title, r.column_id, r.column_name, r.kind, r.entered_at, r.left_at, r.seconds, r.estimated
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_visits WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.visits IS 'One stay of a card in a column.';
COMMENT ON COLUMN analytics.visits.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.visits.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.visits.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.visits.title IS 'The card''s title. Null if it has left the board.';
COMMENT ON COLUMN analytics.visits.column_id IS 'The column.';
COMMENT ON COLUMN analytics.visits.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.visits.kind IS 'The column''s kind today: todo, doing, done or dropped.';
COMMENT ON COLUMN analytics.visits.entered_at IS 'When the card entered the column.';
COMMENT ON COLUMN analytics.visits.left_at IS 'When it moved on or was archived. Null while it is there.';
COMMENT ON COLUMN analytics.visits.seconds IS 'The length of the stay, up to now if it goes on.';
COMMENT ON COLUMN analytics.visits.estimated IS 'An import lacked the history just before or just after the stay, so its length is not known.';
