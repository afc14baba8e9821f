-- Departures, less those of cards that were brought back in psql.
CREATE OR REPLACE VIEW flow_left AS
SELECT d.board_id, d.card_id, d.label_ids, d.assignee_ids, d.old_assignees
FROM departures d WHERE (SELECT board_id FROM cards WHERE id = d.card_id) IS DISTINCT FROM d.board_id;
