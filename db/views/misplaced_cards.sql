-- Empty, between transactions: see check_card_placement.
CREATE OR REPLACE VIEW misplaced_cards AS
SELECT c.id FROM cards c
LEFT JOIN LATERAL (
    SELECT board_id, left_at FROM memberships WHERE card_id = c.id ORDER BY left_at DESC, id DESC LIMIT 1
) latest ON true
WHERE latest.board_id IS DISTINCT FROM c.board_id OR (latest.left_at IS NULL) <> (c.archived_at IS NULL);
