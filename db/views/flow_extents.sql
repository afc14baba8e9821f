-- When a card first came to a board and, if it is no longer there, when it last left. Look it up by board_id and card_id.
CREATE OR REPLACE VIEW flow_extents AS
SELECT m.board_id, m.card_id, min(m.entered_at)::timestamptz AS arrived_at,
       (CASE WHEN (SELECT board_id FROM cards WHERE id = m.card_id) IS DISTINCT FROM m.board_id THEN max(m.left_at) END)::timestamptz AS left_at
FROM memberships m
GROUP BY m.board_id, m.card_id;
