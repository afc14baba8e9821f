-- Where each view in the schema analytics starts. Its report_ view is a barrier, which a join's condition cannot pass, so
-- it is looked up for one of these rows at a time. The planner can then join these first, and skip the boards that
-- a filter on another view rules out. ORDER BY keeps that a lookup, yet lets plain filters in, which OFFSET 0 would not.
-- Both sides are barriers, so the public view must read nothing else.
CREATE OR REPLACE VIEW flow_names WITH (security_barrier) AS
SELECT board_id, board_name FROM flow_boards;
