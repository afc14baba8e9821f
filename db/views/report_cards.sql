CREATE OR REPLACE VIEW report_cards WITH (security_barrier) AS
SELECT o.board_id, o.card_id, o.number::bigint AS number, o.title::text AS title,
       o.state::text AS state, o.column_id::bigint AS column_id,
       (SELECT name FROM columns WHERE id = o.column_id)::text AS column_name, o.estimate::numeric AS estimate,
       ARRAY(SELECT name FROM flow_tags WHERE board_id = o.board_id AND card_id = o.card_id
             AND field = 'label_ids' AND name IS NOT NULL ORDER BY name, id)::text[] AS labels,
       ARRAY(SELECT name FROM flow_tags WHERE board_id = o.board_id AND card_id = o.card_id
             AND field = 'assignee_ids' AND id IS NOT NULL ORDER BY name, id)::text[] AS assignees,
       c.priority::text AS priority, ((SELECT key FROM boards WHERE id = o.board_id) || '-' || o.number)::text AS key,
       ARRAY(SELECT id FROM flow_tags WHERE board_id = o.board_id AND card_id = o.card_id
             AND field = 'label_ids' AND name IS NOT NULL ORDER BY name, id)::bigint[] AS label_ids,
       ARRAY(SELECT id FROM flow_tags WHERE board_id = o.board_id AND card_id = o.card_id
             AND field = 'assignee_ids' AND id IS NOT NULL ORDER BY name, id)::bigint[] AS assignee_ids,
       ARRAY(SELECT name FROM flow_tags WHERE board_id = o.board_id AND card_id = o.card_id
             AND field = 'assignee_ids' AND id IS NULL ORDER BY name, id)::text[] AS old_assignees,
       c.old_key::text AS old_key, c.description::text AS description, c.start_date, c.due_date,
       coalesce(c.due_date < (now() AT TIME ZONE o.time_zone)::date AND o.state IN ('waiting', 'in_progress'), false)::boolean AS overdue,
       c.blocked, c.blocked_reason::text AS blocked_reason, c.open_blockers,
       (SELECT card_id FROM flow_relatives WHERE card_id = c.parent_id)::bigint AS parent_id,
       (SELECT key FROM flow_relatives WHERE card_id = c.parent_id)::text AS parent_key,
       (SELECT title FROM flow_relatives WHERE card_id = c.parent_id)::text AS parent_title,
       (SELECT share FROM child_links WHERE card_id = c.id)::integer AS share,
       coalesce((SELECT progress FROM flow_progress WHERE card_id = c.id),
                (SELECT coalesce(progress, CASE kind WHEN 'done' THEN 100 ELSE 0 END) FROM columns WHERE id = o.column_id AND o.here))::integer AS progress,
       c.tasks_done, c.tasks_total, c.comment_count, c.attachment_count,
       o.created_at::timestamptz AS created_at, c.created_by, (SELECT name FROM users WHERE id = c.created_by)::text AS created_by_name,
       (SELECT greatest(updated_at, date_trunc('milliseconds', c.archived_at)) FROM memberships
        WHERE card_id = c.id ORDER BY left_at DESC, id DESC LIMIT 1)::timestamptz AS updated_at,
       c.archived_at, o.started_at::timestamptz AS started_at, o.finished_at::timestamptz AS finished_at
FROM flow_titled o
LEFT JOIN LATERAL (
    SELECT id, priority::text AS priority, old_key || '' AS old_key, description || '' AS description, start_date, due_date,
           blocked, nullif(blocked_reason, '') AS blocked_reason, open_blockers, parent_id,
           tasks_done, tasks_total, comment_count, attachment_count, created_by, archived_at
    FROM cards WHERE id = o.card_id AND o.here OFFSET 0
) c ON true;

CREATE OR REPLACE VIEW analytics.cards AS
SELECT k.board_id, k.board_name, k.card_id, r.number, r.title, r.state, r.column_id, r.column_name, r.estimate, r.labels, r.assignees,
       r.priority, r.key, r.label_ids, r.assignee_ids, r.old_assignees, r.old_key, r.description, r.start_date, r.due_date, r.overdue,
       r.blocked, r.blocked_reason, r.open_blockers, r.parent_id, r.parent_key, r.parent_title, r.share, r.progress, r.tasks_done,
       r.tasks_total, r.comment_count, r.attachment_count, r.created_at, r.created_by, r.created_by_name, r.updated_at, r.archived_at,
       r.started_at, r.finished_at
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_cards WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.cards IS 'A card that is, or once was, on the board. Once it has left, only its history, labels and assignees remain, and the rest is null.';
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
COMMENT ON COLUMN analytics.cards.label_ids IS 'The ids of those labels, in the same order.';
COMMENT ON COLUMN analytics.cards.assignee_ids IS 'The ids of those assignees, in the same order. They are user_id in people.';
COMMENT ON COLUMN analytics.cards.old_assignees IS 'The names of imported assignees who have no account.';
COMMENT ON COLUMN analytics.cards.old_key IS 'Its key in the tool that it was imported from.';
COMMENT ON COLUMN analytics.cards.description IS 'Its description, in Markdown.';
COMMENT ON COLUMN analytics.cards.start_date IS 'The day on which it is planned to start.';
COMMENT ON COLUMN analytics.cards.due_date IS 'Its due date today.';
COMMENT ON COLUMN analytics.cards.overdue IS 'It is waiting or in progress, and its due date has passed.';
COMMENT ON COLUMN analytics.cards.blocked IS 'It is marked as blocked. See also open_blockers.';
COMMENT ON COLUMN analytics.cards.blocked_reason IS 'The reason given with that mark.';
COMMENT ON COLUMN analytics.cards.open_blockers IS 'How many unfinished cards block it.';
COMMENT ON COLUMN analytics.cards.parent_id IS 'Its parent. Null if it has none, or that is on a board that this login may not see.';
COMMENT ON COLUMN analytics.cards.parent_key IS 'That parent''s key.';
COMMENT ON COLUMN analytics.cards.parent_title IS 'That parent''s title.';
COMMENT ON COLUMN analytics.cards.share IS 'Its share of its parent, in percent. Null for an even part of what the others leave.';
COMMENT ON COLUMN analytics.cards.progress IS 'From 0 to 100: its children''s by the board''s rule, or else its column''s.';
COMMENT ON COLUMN analytics.cards.tasks_done IS 'The ticked tasks in its description.';
COMMENT ON COLUMN analytics.cards.tasks_total IS 'All the tasks in its description.';
COMMENT ON COLUMN analytics.cards.comment_count IS 'How many comments it has.';
COMMENT ON COLUMN analytics.cards.attachment_count IS 'How many files it has.';
COMMENT ON COLUMN analytics.cards.created_at IS 'When it was created, on whichever board.';
COMMENT ON COLUMN analytics.cards.created_by IS 'The user who created it, if known.';
COMMENT ON COLUMN analytics.cards.created_by_name IS 'That user''s name.';
COMMENT ON COLUMN analytics.cards.updated_at IS 'When it was last changed.';
COMMENT ON COLUMN analytics.cards.archived_at IS 'When it was archived, if it is.';
COMMENT ON COLUMN analytics.cards.started_at IS 'When it started, as in cycle_times and aging.';
COMMENT ON COLUMN analytics.cards.finished_at IS 'When it finished, as in cycle_times.';
