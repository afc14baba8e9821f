-- A card's labels and assignees today, or those that it had when it left the board. An imported
-- assignee with no account has no id, and a deleted label no name. Look them up by board_id and card_id.
CREATE OR REPLACE VIEW flow_tags AS
SELECT board_id, card_id, 'label_ids'::text AS field, id::bigint AS id, (SELECT name FROM labels WHERE id = l.id)::text AS name
FROM (SELECT board_id, card_id, label_id AS id FROM card_labels UNION ALL SELECT board_id, card_id, unnest(label_ids) FROM flow_left) l
UNION ALL
SELECT board_id, card_id, 'assignee_ids', id, (SELECT name FROM users WHERE id = a.id)
FROM (SELECT board_id, card_id, user_id AS id FROM card_assignees UNION ALL SELECT board_id, card_id, unnest(assignee_ids) FROM flow_left) a
UNION ALL
SELECT board_id, id, 'assignee_ids', NULL, unnest(old_assignees) FROM cards
UNION ALL
SELECT board_id, card_id, 'assignee_ids', NULL, unnest(old_assignees) FROM flow_left;
