-- A card's history as each reader may see it. The card's own fields are seen through
-- the board that it is on now. Columns, labels and assignees belong to a board, and are
-- seen only through that one. seq is odd for changes and even for moves, to be unique.
CREATE OR REPLACE VIEW card_events AS
SELECT ch.card_id, reader.user_id AS reader_id, (ch.id * 2 + 1)::bigint AS seq, ch.changed_at AS at,
       ch.field, ch.old_value, ch.new_value, ch.changed_by AS actor_id, ch.changed_by_name AS actor_name, false AS history_missing
FROM card_changes ch
JOIN cards c ON c.id = ch.card_id
JOIN members reader ON reader.board_id = CASE WHEN ch.field IN ('label', 'assignee') THEN ch.board_id ELSE c.board_id END
UNION ALL
SELECT visit.card_id, reader.user_id, visit.id * 2, visit.entered_at,
       CASE WHEN visit.previous_column_id IS NULL AND NOT visit.history_missing THEN 'created' ELSE 'column' END,
       (SELECT previous.name FROM columns previous JOIN members m ON m.board_id = previous.board_id
        WHERE previous.id = visit.previous_column_id AND m.user_id = reader.user_id),
       col.name, visit.moved_by, visit.moved_by_name, visit.history_missing
FROM (
    SELECT memberships.*, lag(column_id) OVER (PARTITION BY card_id ORDER BY entered_at, id) AS previous_column_id FROM memberships
) visit
JOIN columns col ON col.id = visit.column_id
JOIN members reader ON reader.board_id = visit.board_id
WHERE visit.previous_column_id IS DISTINCT FROM visit.column_id; -- a restore is not a move
