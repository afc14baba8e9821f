-- A card's history as each reader may see it. The card's own fields are seen through the board that it
-- is on now. Columns, labels, assignees and custom fields belong to a board, and are seen only through that one.
CREATE OR REPLACE VIEW card_history AS
SELECT e.card_id, reader.id AS reader_id, e.seq, e.at,
       (CASE WHEN e.type = 'card.created' AND NOT e.history_missing THEN 'created' ELSE history_field(e.field) END)::text AS field,
       CASE WHEN e.field <> 'column' THEN e.old_value ELSE (
           SELECT previous.name FROM columns previous JOIN board_access m ON m.board_id = previous.board_id
           WHERE previous.id = e.old_id AND m.user_id = reader.id) END AS old_value,
       CASE WHEN e.field <> 'column' THEN e.new_value ELSE (SELECT name FROM columns WHERE id = e.new_id) END AS new_value,
       e.actor_id, e.actor_name, e.history_missing, e.is_membership, e.left_at
FROM card_events e
JOIN cards c ON c.id = e.card_id
JOIN users reader ON (
    SELECT true FROM board_access a WHERE a.user_id = reader.id AND a.board_id = CASE WHEN belongs_to_board(e.field) THEN e.board_id ELSE c.board_id END)
WHERE in_history(e.field, e.type)
  AND e.field NOT IN ('position', 'spacing', 'derived', 'version', 'comment'); -- implied, but the index changes_in_history needs it
