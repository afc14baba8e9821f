-- One row, which the planner takes for a thousand. If it thought that a board has few people or columns,
-- it would work out a view that is joined to them once for each.
CREATE OR REPLACE VIEW flow_many AS SELECT FROM generate_series(1, (SELECT 1));
