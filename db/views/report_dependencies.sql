CREATE OR REPLACE VIEW report_dependencies WITH (security_barrier) AS
SELECT o.board_id, o.card_id, o.title::text AS title, l.kind::text AS kind, other.card_id AS other_id,
       other.board_id AS other_board_id, other.key AS other_key, other.title AS other_title, l.blocking
FROM flow_titled o
CROSS JOIN LATERAL (SELECT kind, other_id, blocking FROM card_links WHERE card_id = o.card_id AND o.here OFFSET 0) l
CROSS JOIN LATERAL (SELECT card_id, board_id, key, title FROM flow_relatives WHERE card_id = l.other_id OFFSET 0) other;

CREATE OR REPLACE VIEW analytics.dependencies AS
SELECT k.board_id, k.board_name, k.card_id, r.title, r.kind, r.other_id, r.other_board_id, r.other_key, r.other_title, r.blocking
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_dependencies WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.dependencies IS 'A link from a card to another that this login may see. Two related cards have one row, under either.';
COMMENT ON COLUMN analytics.dependencies.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.dependencies.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.dependencies.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.dependencies.title IS 'The card''s title.';
COMMENT ON COLUMN analytics.dependencies.kind IS 'The card is blocked_by, related to, or a duplicate_of the other.';
COMMENT ON COLUMN analytics.dependencies.other_id IS 'The other card.';
COMMENT ON COLUMN analytics.dependencies.other_board_id IS 'The board that the other card is on.';
COMMENT ON COLUMN analytics.dependencies.other_key IS 'The other card''s key.';
COMMENT ON COLUMN analytics.dependencies.other_title IS 'The other card''s title.';
COMMENT ON COLUMN analytics.dependencies.blocking IS 'The other card is a blocker, and is still open.';
