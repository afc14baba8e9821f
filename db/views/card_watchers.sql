-- Everyone who may see a card, and whether they watch it. Their choice about the card outranks the one about its board.
CREATE OR REPLACE VIEW card_watchers AS
SELECT c.id AS card_id, a.user_id, coalesce(w.watching, b.user_id IS NOT NULL)::boolean AS watching
FROM cards c
JOIN board_access a ON a.board_id = c.board_id
LEFT JOIN card_watches w ON w.card_id = c.id AND w.user_id = a.user_id
LEFT JOIN board_watches b ON b.board_id = c.board_id AND b.user_id = a.user_id;
