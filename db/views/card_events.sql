-- The whole record: changes to cards, and the memberships that are their moves. Each branch reads one
-- table, so that the planner can merge their indexes. seq is odd for changes and even for moves, to be unique.
CREATE OR REPLACE VIEW card_events AS
SELECT c.board_id, c.rev, c.command, c.card_id, (c.id * 2 + 1)::bigint AS seq, c.at, change_type(c)::text AS type,
       c.field, c.old_value, c.new_value, c.old_id, c.new_id, c.actor_id, c.actor_name, false AS history_missing,
       false AS is_membership, NULL::timestamptz AS left_at
FROM changes c
UNION ALL
SELECT m.board_id, m.rev, m.command, m.card_id, m.id * 2, m.entered_at,
       CASE coalesce(previous_column(m), 0)
           WHEN m.column_id THEN NULL -- a restore is not a move
           WHEN 0 THEN CASE WHEN m.history_missing AND m.rev = 0 THEN 'card.moved' ELSE 'card.created' END
           ELSE 'card.moved'
       END,
       'column', NULL, NULL, previous_column(m), m.column_id, m.moved_by, m.moved_by_name, m.history_missing, true, m.left_at
FROM memberships m;
