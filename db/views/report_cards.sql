CREATE OR REPLACE VIEW analytics.cards WITH (security_barrier) AS
SELECT o.board_id, o.board_name, o.card_id, o.number::bigint AS number, o.title::text AS title,
       o.state::text AS state, o.column_id::bigint AS column_id,
       (SELECT name FROM columns WHERE id = o.column_id)::text AS column_name, o.estimate::numeric AS estimate,
       array_remove(ARRAY(SELECT (SELECT name FROM labels WHERE id = t.label_id) FROM (
           SELECT label_id FROM card_labels WHERE card_id = o.card_id AND o.here
           UNION ALL
           SELECT unnest(label_ids) FROM departures WHERE board_id = o.board_id AND card_id = o.card_id AND NOT o.here
       ) t ORDER BY 1)::text[], NULL)::text[] AS labels,
       ARRAY(SELECT (SELECT name FROM users WHERE id = t.user_id) FROM (
           SELECT user_id FROM card_assignees WHERE card_id = o.card_id AND o.here
           UNION ALL
           SELECT unnest(assignee_ids) FROM departures WHERE board_id = o.board_id AND card_id = o.card_id AND NOT o.here
       ) t ORDER BY 1)::text[] AS assignees,
       (SELECT priority FROM cards WHERE id = o.card_id AND o.here)::text AS priority,
       ((SELECT key FROM boards WHERE id = o.board_id) || '-' || o.number)::text AS key
FROM flow_titled o;

COMMENT ON VIEW analytics.cards IS 'A card that is, or once was, on the board.';
COMMENT ON COLUMN analytics.cards.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.cards.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.cards.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.cards.number IS 'The card''s number. Null if it has left the board.';
COMMENT ON COLUMN analytics.cards.title IS 'The card''s title. Null if it has left the board.';
COMMENT ON COLUMN analytics.cards.state IS 'The card''s state on this board: waiting, in_progress, finished, dropped or withdrawn.';
COMMENT ON COLUMN analytics.cards.column_id IS 'The column it is in, or was last in on this board.';
COMMENT ON COLUMN analytics.cards.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.cards.estimate IS 'The card''s estimate. Null if it has none, or has left the board.';
COMMENT ON COLUMN analytics.cards.priority IS 'The card''s priority: urgent, high, medium or low. Null if it has none, or has left the board.';
COMMENT ON COLUMN analytics.cards.labels IS 'The names of its labels today, or of those that it had when it left the board.';
COMMENT ON COLUMN analytics.cards.assignees IS 'The names of its assignees today, or of those that it had when it left the board.';
COMMENT ON COLUMN analytics.cards.key IS 'The card''s key, such as WEB-12. Null if it has left the board.';
