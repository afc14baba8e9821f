-- Where each view in the schema analytics starts: from the ids of the reader's boards, or of their cards. A join's condition
-- never enters a security barrier, but it can use an index on these. Each view then looks up its report_ view, which is
-- a barrier, for only the rows that are left. ORDER BY keeps that a lookup, yet lets plain filters in, which OFFSET 0 would not.
--
-- A reader's filters do run on the ids, so row security hides the others first. Policies run with the reader's rights.
CREATE OR REPLACE VIEW analytics_keys.visible_boards WITH (security_barrier) AS SELECT id FROM flow_access;
GRANT SELECT (id) ON analytics_keys.visible_boards TO PUBLIC;

-- With IN, the planner would count the cost of the whole list at each lookup, and read every id instead.
DROP POLICY IF EXISTS visible ON analytics_keys.board_ids;
CREATE POLICY visible ON analytics_keys.board_ids FOR SELECT USING ((SELECT id FROM analytics_keys.visible_boards WHERE id = board_id) IS NOT NULL);
DROP POLICY IF EXISTS visible ON analytics_keys.card_ids;
CREATE POLICY visible ON analytics_keys.card_ids FOR SELECT USING ((SELECT id FROM analytics_keys.visible_boards WHERE id = board_id) IS NOT NULL);

-- Any other view would read the tables as their owner, to whom the policies do not apply.
CREATE OR REPLACE VIEW analytics_keys.readers_boards WITH (security_invoker) AS SELECT board_id FROM analytics_keys.board_ids;
CREATE OR REPLACE VIEW analytics_keys.readers_cards WITH (security_invoker) AS SELECT board_id, card_id FROM analytics_keys.card_ids;

-- The name is a subquery, so that the planner has one table less to order. The outer join, which the WHERE undoes, has
-- it read once for each board and not for each row. The WHERE also guards against a reader that bypasses row security.
-- The planner takes any such array for ten boards, and a filter then leaves one, so lookups always look worth it.
CREATE OR REPLACE VIEW flow_board_keys AS
SELECT b.board_id, b.board_name
FROM (SELECT) one
LEFT JOIN (SELECT board_id, (SELECT name FROM boards WHERE id = board_id)::text AS board_name FROM analytics_keys.readers_boards) b ON true
WHERE b.board_id = ANY (ARRAY(SELECT id FROM flow_access));

-- With =, a reader's board_id would reach the cards' index, where EXPLAIN would count a hidden board's cards.
CREATE OR REPLACE VIEW flow_card_keys AS
SELECT b.board_id, b.board_name, c.card_id
FROM flow_board_keys b JOIN analytics_keys.readers_cards c ON c.board_id BETWEEN b.board_id AND b.board_id;
