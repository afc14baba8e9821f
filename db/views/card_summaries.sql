-- A card as the API shows it, which is the same for every member of its board.
-- An archived card shows the place that it last had.
CREATE OR REPLACE VIEW card_summaries AS
SELECT c.id, c.board_id, m.column_id, c.number, c.title, c.title_key, m.position, c.version, b.rev,
       (c.description <> '')::boolean AS has_description,
       c.due_date,
       (c.due_date IS NOT NULL AND c.archived_at IS NULL AND c.due_date < today_in(b.time_zone)
            AND col.kind IN ('todo', 'doing'))::boolean AS overdue,
       c.estimate, c.blocked, c.blocked_reason, c.comment_count, c.tasks_done, c.tasks_total,
       ARRAY(SELECT l.label_id FROM card_labels l WHERE l.card_id = c.id ORDER BY l.label_id)::bigint[] AS label_ids,
       ARRAY(SELECT a.user_id FROM card_assignees a WHERE a.card_id = c.id ORDER BY a.user_id)::bigint[] AS assignee_ids,
       c.created_at, c.archived_at, col.kind AS column_kind, c.parent_id,
       (SELECT share FROM child_links WHERE card_id = c.id AND c.parent_id IS NOT NULL) AS share,
       coalesce(rollup_progress(r, b.rollup), col.progress, CASE col.kind WHEN 'done' THEN 100 ELSE 0 END)::integer AS progress,
       coalesce(r.children, 0)::integer AS child_count,
       coalesce(r.counted, 0)::integer AS children_total,
       coalesce(r.done, 0)::integer AS children_done,
       coalesce(r.size_weight, 0)::numeric AS estimate_total,
       c.old_key, c.old_assignees, c.created_by,
       greatest(m.updated_at, date_trunc('milliseconds', c.archived_at))::timestamptz AS updated_at,
       c.attachment_count, c.cover_id,
       c.priority, c.start_date, shown_values(c.field_values, b.amended_field_ids, b.amended_options)::jsonb AS field_values,
       (b.key || '-' || c.number)::text AS key, c.open_blockers,
       coalesce((SELECT ('{open,draft,merged,closed}'::text[])[min(array_position('{open,draft,merged,closed}', p.state))] -- cheaper than a sort
                 FROM pull_requests p WHERE p.card_id = c.id), '')::text AS pull_request_state
FROM cards c
JOIN boards b ON b.id = c.board_id
CROSS JOIN LATERAL (
    SELECT latest.column_id, latest.position, latest.updated_at FROM memberships latest
    WHERE latest.card_id = c.id ORDER BY latest.left_at DESC, latest.id DESC LIMIT 1
) m
JOIN columns col ON col.id = m.column_id
LEFT JOIN rollups r ON r.card_id = c.id
WHERE col.deleted_at IS NULL OR c.archived_at IS NOT NULL; -- the rest are waiting to be purged
