-- These check no role: their snapshot has checked the caller's membership first.
-- What can be large is listed by id and size, and then fetched a few megabytes at a time.

-- name: ExportBoard :one
SELECT b.name, b.time_zone, b.rollup, b.last_card_number, coalesce(p.description, '')::text AS description, coalesce(p.color::text, '')::text AS color,
       b.key, ARRAY(SELECT k.key FROM board_keys k WHERE k.board_id = b.id AND k.key <> b.key ORDER BY 1)::text[] AS former_keys
FROM boards b LEFT JOIN board_profiles p ON p.board_id = b.id WHERE b.id = @board_id;

-- name: ExportColumns :many
SELECT id, name, kind, progress, wip_limit, wip_mode, waiting, archived_at, deleted_at FROM columns WHERE board_id = @board_id ORDER BY position, id;

-- name: ExportLabels :many
SELECT id, name, color FROM labels WHERE board_id = @board_id ORDER BY id;

-- name: ExportListCards :many
SELECT c.id, c.number, least(1e9, octet_length(c.description) + CASE WHEN c.comment_count = 0 THEN 0 ELSE (
           SELECT sum(octet_length(body)) FROM comments WHERE card_id = c.id) END)::integer AS size
FROM cards c
CROSS JOIN LATERAL (
    SELECT column_id, position FROM memberships WHERE card_id = c.id ORDER BY left_at DESC, id DESC LIMIT 1
) latest
WHERE c.board_id = @board_id AND (NOT (SELECT has_deleted_cards(@board_id::bigint)) OR NOT card_is_deleted(c.id))
ORDER BY (SELECT col.position FROM columns col WHERE col.id = latest.column_id), latest.column_id, latest.position, c.id;

-- name: ExportCards :many
SELECT c.id, c.number, coalesce(c.old_key, '')::text AS old_key, c.parent_id, c.title, c.description, c.version, c.saved_by,
       coalesce(u.name, c.saved_by_name, '')::text AS saved_by_name, c.saved_at, short_fields(c)::card_fields AS fields,
       shown_on_board(c.field_values, c.board_id)::jsonb AS field_values,
       c.old_assignees, c.created_at, c.created_at_estimated, c.archived_at, pinned.share,
       (SELECT column_id FROM memberships WHERE card_id = c.id ORDER BY left_at DESC, id DESC LIMIT 1)::bigint AS column_id,
       ARRAY(SELECT label_id FROM card_labels WHERE card_id = c.id ORDER BY label_id)::bigint[] AS label_ids,
       ARRAY(SELECT user_id FROM card_assignees WHERE card_id = c.id)::bigint[] AS assignee_ids
FROM unnest(@ids::bigint[]) WITH ORDINALITY AS wanted (id, n)
JOIN cards c ON c.id = wanted.id
LEFT JOIN users u ON u.id = c.saved_by
LEFT JOIN child_links pinned ON pinned.card_id = c.id AND pinned.share_pinned
ORDER BY wanted.n;

-- name: ExportMembers :many
SELECT u.id, u.name FROM members m JOIN users u ON u.id = m.user_id WHERE m.board_id = @board_id;

-- A visit is seen only through its own board.
-- name: ExportVisits :many
SELECT m.card_id, m.column_id, m.entered_at, m.left_at, m.history_missing, m.entry_unknown, m.moved_by,
       coalesce(u.name, m.moved_by_name, '')::text AS moved_by_name
FROM memberships m LEFT JOIN users u ON u.id = m.moved_by
WHERE m.card_id = ANY (@ids::bigint[]) AND m.board_id + 0 = @board_id::bigint -- + 0 keeps to the cards' index
ORDER BY m.entered_at, m.id;

-- name: ExportChanges :many
SELECT ch.card_id, history_field(ch.field)::text AS field, ch.old_value, ch.new_value, ch.at, ch.actor_id,
       coalesce(u.name, ch.actor_name, '')::text AS actor_name
FROM changes ch LEFT JOIN users u ON u.id = ch.actor_id
WHERE ch.card_id = ANY (@ids::bigint[]) AND in_history(ch.field, change_type(ch))
  AND (ch.board_id = @board_id OR NOT belongs_to_board(ch.field))
ORDER BY ch.at, ch.id;

-- name: ExportListComments :many
SELECT m.id, octet_length(m.body)::integer AS size FROM cards c JOIN comments m ON m.card_id = c.id
WHERE c.board_id = @board_id AND (NOT (SELECT has_deleted_cards(@board_id::bigint)) OR NOT card_is_deleted(c.id))
ORDER BY c.number, m.created_at, m.id;

-- name: ExportComments :many
SELECT m.id, m.card_id, m.body, m.created_at, m.edited_at, m.author_id, coalesce(u.name, m.author_name, '')::text AS author_name
FROM unnest(@ids::bigint[]) WITH ORDINALITY AS wanted (id, n)
JOIN comments m ON m.id = wanted.id
LEFT JOIN users u ON u.id = m.author_id
ORDER BY wanted.n;

-- name: ExportCommentsOfCards :many
SELECT m.card_id, m.body, m.created_at, coalesce(u.name, m.author_name, '')::text AS author_name
FROM comments m LEFT JOIN users u ON u.id = m.author_id
WHERE m.card_id = ANY (@ids::bigint[]) ORDER BY m.created_at, m.id;

-- name: ExportListNotes :many
SELECT id, octet_length(body)::integer AS size FROM notes WHERE board_id = @board_id AND (archived_at IS NULL OR @with_archived::boolean) ORDER BY id;

-- name: ExportNotes :many
SELECT n.id, n.title, n.body, n.version, n.saved_by, coalesce(u.name, n.saved_by_name, '')::text AS saved_by_name, n.saved_at, n.archived_at,
       ARRAY(SELECT card_id FROM card_notes WHERE note_id = n.id AND NOT card_is_deleted(card_id))::bigint[] AS card_ids
FROM notes n LEFT JOIN users u ON u.id = n.saved_by
WHERE n.id = ANY (@ids::bigint[]) ORDER BY n.id;

-- name: ExportListCanvases :many
SELECT id, octet_length(scene::text)::integer AS size FROM canvases
WHERE board_id = @board_id AND (archived_at IS NULL OR @with_archived::boolean) ORDER BY id;

-- name: ExportCanvases :many
SELECT c.id, c.title, c.scene, c.version, c.saved_by, coalesce(u.name, c.saved_by_name, '')::text AS saved_by_name, c.saved_at, c.archived_at
FROM canvases c LEFT JOIN users u ON u.id = c.saved_by
WHERE c.id = ANY (@ids::bigint[]) ORDER BY c.id;

-- name: ExportListRevisions :many
SELECT id::bigint, size::integer FROM (
    SELECT r.id, octet_length(r.body) AS size, 1 AS kind, c.number AS subject, r.version
    FROM cards c JOIN revisions r ON r.card_id = c.id
    WHERE c.board_id = @board_id::bigint AND (NOT (SELECT has_deleted_cards(@board_id::bigint)) OR NOT card_is_deleted(c.id))
    UNION ALL
    SELECT r.id, octet_length(r.body), 2, n.id, r.version FROM notes n JOIN revisions r ON r.note_id = n.id WHERE n.board_id = @board_id::bigint
    UNION ALL
    SELECT r.id, octet_length(r.body), 3, c.id, r.version FROM canvases c JOIN revisions r ON r.canvas_id = c.id WHERE c.board_id = @board_id::bigint
) listed ORDER BY kind, subject, version;

-- name: ExportRevisions :many
SELECT r.card_id, r.note_id, r.canvas_id, r.version, r.title, r.body, r.saved_by,
       coalesce(u.name, r.saved_by_name, '')::text AS saved_by_name, r.saved_at, r.set_aside
FROM unnest(@ids::bigint[]) WITH ORDINALITY AS wanted (id, n)
JOIN revisions r ON r.id = wanted.id
LEFT JOIN users u ON u.id = r.saved_by
ORDER BY wanted.n;

-- What has not happened is Go's zero time.
-- name: ExportOutcomes :many
SELECT card_id::bigint, coalesce(started_at, '0001-01-01Z')::timestamptz AS started_at, coalesce(finished_at, '0001-01-01Z')::timestamptz AS finished_at,
       never_started::boolean
FROM flow_outcomes WHERE board_id = @board_id::bigint;

-- name: ExportStages :many
SELECT column_name::text, kind::text FROM report_columns WHERE board_id = @board_id::bigint AND stage IS NOT NULL ORDER BY stage;

-- Dropped and withdrawn cards would look in progress for ever. A stage that an import's gap passed over has no date.
-- name: ExportStageDates :many
SELECT card_id::bigint, array_agg(stage ORDER BY stage)::integer[] AS stages, array_agg(entered_on ORDER BY stage)::date[] AS days,
       array_agg(history_missing ORDER BY stage)::boolean[] AS after_gap
FROM flow_stages
WHERE board_id = @board_id::bigint AND state NOT IN ('dropped', 'withdrawn') AND NOT (skipped AND history_missing)
GROUP BY card_id;

-- name: ExportViewCardIDs :one
SELECT board_card_ids(@board_id, @user_id, @filter, @sort, NULL, NULL, @most)::bigint[];
