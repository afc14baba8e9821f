CREATE OR REPLACE VIEW report_progress WITH (security_barrier) AS
SELECT c.board_id, r.card_id, c.key, c.title, c.state, c.parent_id, c.due_date, c.progress,
       r.children AS child_count, r.counted AS children_total, r.done AS children_done, r.size_weight AS estimate_total
FROM rollups r CROSS JOIN LATERAL (SELECT * FROM report_cards WHERE card_id = r.card_id ORDER BY board_id) c
WHERE r.children > 0 AND c.number IS NOT NULL;

CREATE OR REPLACE VIEW analytics.progress AS
SELECT k.board_id, k.board_name, k.card_id, r.key, r.title, r.state, r.parent_id, r.due_date, r.progress, r.child_count, r.children_total,
       r.children_done, r.estimate_total
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_progress WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.progress IS 'A card that has children, such as an epic. As in the app, its figures count children on every board.';
COMMENT ON COLUMN analytics.progress.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.progress.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.progress.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.progress.key IS 'The card''s key.';
COMMENT ON COLUMN analytics.progress.title IS 'The card''s title.';
COMMENT ON COLUMN analytics.progress.state IS 'The card''s own state: waiting, in_progress, finished, dropped or withdrawn.';
COMMENT ON COLUMN analytics.progress.parent_id IS 'Its own parent, if this login may see it.';
COMMENT ON COLUMN analytics.progress.due_date IS 'Its due date.';
COMMENT ON COLUMN analytics.progress.progress IS 'From 0 to 100, by the board''s roll-up rule.';
COMMENT ON COLUMN analytics.progress.child_count IS 'All its children.';
COMMENT ON COLUMN analytics.progress.children_total IS 'The children that count towards its progress.';
COMMENT ON COLUMN analytics.progress.children_done IS 'Those of them that are done.';
COMMENT ON COLUMN analytics.progress.estimate_total IS 'The sum of their estimates.';
