-- Fields are listed by name, so that nothing new in the record is published by accident.
CREATE OR REPLACE VIEW report_changes WITH (security_barrier) AS
SELECT o.board_id, o.card_id, c.field::text AS field, c.old_value::text AS old_value, c.new_value::text AS new_value,
       c.at AS changed_at, c.old_id::bigint AS old_id, c.new_id::bigint AS new_id, c.actor_id,
       coalesce((SELECT name FROM users WHERE id = c.actor_id), c.actor_name)::text AS actor_name
FROM flow_titled o
CROSS JOIN LATERAL (
    SELECT field || '' AS field, at, actor_id, actor_name || '' AS actor_name, names_card,
           CASE WHEN names_card THEN old_card::text ELSE old_value END AS old_value,
           CASE WHEN names_card THEN new_card::text ELSE new_value END AS new_value,
           CASE WHEN names_card THEN old_card ELSE old_id END AS old_id,
           CASE WHEN names_card THEN new_card ELSE new_id END AS new_id
    FROM (
        SELECT ch.*, ch.field IN ('parent_id', 'blocked_by', 'related', 'duplicate_of') AS names_card,
               (SELECT card_id FROM flow_relatives WHERE card_id = substring(ch.old_value FROM '^[0-9]{1,18}$')::bigint) AS old_card,
               (SELECT card_id FROM flow_relatives WHERE card_id = substring(ch.new_value FROM '^[0-9]{1,18}$')::bigint) AS new_card
        FROM changes ch WHERE ch.card_id = o.card_id AND ch.board_id = o.board_id
    ) recorded
    WHERE names_card OR field LIKE 'field:%' OR field = 'title' AND o.here
       OR field IN ('label_ids', 'assignee_ids') AND (old_id = new_id) IS NOT TRUE
       OR field IN ('description', 'priority', 'start_date', 'due_date', 'estimate', 'blocked', 'blocked_reason', 'open_blockers', 'archived')
    OFFSET 0
) c
WHERE NOT c.names_card OR coalesce(c.old_id, c.new_id) IS NOT NULL;

CREATE OR REPLACE VIEW analytics.changes AS
SELECT k.board_id, k.board_name, k.card_id, r.field, r.old_value, r.new_value, r.changed_at, r.old_id, r.new_id, r.actor_id, r.actor_name
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_changes WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.changes IS 'A change to a card''s field, made while it was on the board. Moves are in visits.';
COMMENT ON COLUMN analytics.changes.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.changes.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.changes.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.changes.field IS 'The field, as in the API: due_date, label_ids and so on. A link is blocked_by, related or duplicate_of, and a custom field is field: and its name.';
COMMENT ON COLUMN analytics.changes.old_value IS 'The value before: a name for a label or assignee that was removed, an id for a card, JSON for a custom field. Null for none, for a description, and for a card that this login may not see.';
COMMENT ON COLUMN analytics.changes.new_value IS 'The value after, or what was added, in the same form.';
COMMENT ON COLUMN analytics.changes.changed_at IS 'When it changed.';
COMMENT ON COLUMN analytics.changes.old_id IS 'The id of the label, user or card in old_value, where the record has it.';
COMMENT ON COLUMN analytics.changes.new_id IS 'The same for new_value. For a custom field, the field''s id.';
COMMENT ON COLUMN analytics.changes.actor_id IS 'The user who made the change. Null for a rule, a sync, or an imported person with no account.';
COMMENT ON COLUMN analytics.changes.actor_name IS 'The name of whoever or whatever made it.';
