CREATE OR REPLACE VIEW report_blocked_periods WITH (security_barrier) AS
SELECT o.board_id, o.card_id, o.title::text AS title, h.began_at, h.ended_at, h.seconds, h.reason, h.marked, h.had_blockers, h.estimated
FROM flow_titled o
CROSS JOIN LATERAL (SELECT * FROM flow_holds WHERE board_id = o.board_id AND card_id = o.card_id OFFSET 0) h;

CREATE OR REPLACE VIEW analytics.blocked_periods AS
SELECT k.board_id, k.board_name, k.card_id, r.title, r.began_at, r.ended_at, r.seconds, r.reason, r.marked, r.had_blockers, r.estimated
FROM flow_card_keys k CROSS JOIN LATERAL (
    SELECT * FROM report_blocked_periods WHERE board_id = k.board_id AND card_id = k.card_id
      AND card_id + 0 = k.card_id -- or the planner would expect hundreds of rows for each card
    ORDER BY board_id
) r;

COMMENT ON VIEW analytics.blocked_periods IS 'An unbroken time in which a card in a todo or doing column was marked as blocked, or had an open blocker.';
COMMENT ON COLUMN analytics.blocked_periods.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.blocked_periods.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.blocked_periods.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.blocked_periods.title IS 'The card''s title. Null if it has left the board.';
COMMENT ON COLUMN analytics.blocked_periods.began_at IS 'When the period began.';
COMMENT ON COLUMN analytics.blocked_periods.ended_at IS 'When the card was freed, finished, dropped or withdrawn. Null while it goes on.';
COMMENT ON COLUMN analytics.blocked_periods.seconds IS 'The length of the period, up to now if it goes on.';
COMMENT ON COLUMN analytics.blocked_periods.reason IS 'The last reason that the card''s mark had in the period. Null if it had none.';
COMMENT ON COLUMN analytics.blocked_periods.marked IS 'The card was marked as blocked for some of the period.';
COMMENT ON COLUMN analytics.blocked_periods.had_blockers IS 'Another card blocked it for some of the period.';
COMMENT ON COLUMN analytics.blocked_periods.estimated IS 'The record lacks when it was blocked, so this counts from its arrival.';
