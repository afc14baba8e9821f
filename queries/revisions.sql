-- Access is a subquery, since a join would read the revisions again for each of the user's boards.

-- name: RevisionList :many
SELECT r.version, r.title, r.saved_by, coalesce(u.name, r.saved_by_name, '')::text AS saved_by_name, r.saved_at, r.set_aside
FROM all_revisions r
LEFT JOIN users u ON u.id = r.saved_by
WHERE (SELECT true FROM board_access m WHERE m.board_id = r.board_id AND m.user_id = @user_id)
  AND r.kind = @kind AND r.subject_id = @subject_id AND r.version < @before_version
  AND r.version >= (SELECT nth_version_before(@kind, @subject_id, @before_version, @page_size))
ORDER BY r.version DESC
LIMIT @page_size;

-- name: RevisionGet :one
SELECT r.version, r.title, r.body, r.saved_by, coalesce(u.name, r.saved_by_name, '')::text AS saved_by_name, r.saved_at, r.set_aside
FROM all_revisions r
LEFT JOIN users u ON u.id = r.saved_by
WHERE (SELECT true FROM board_access m WHERE m.board_id = r.board_id AND m.user_id = @user_id)
  AND r.kind = @kind AND r.subject_id = @subject_id AND r.version = @version;

-- name: RevisionGetLatest :one
SELECT r.title, r.body
FROM all_revisions r
WHERE (SELECT true FROM board_access m WHERE m.board_id = r.board_id AND m.user_id = @user_id)
  AND r.kind = @kind AND r.subject_id = @subject_id AND r.version > (SELECT nth_version_before(@kind, @subject_id, 9223372036854775807, 1))
ORDER BY r.version DESC LIMIT 1;

-- name: RevisionSetAside :exec
SELECT set_text_aside(@actor, @kind, @subject_id, @replaced, sqlc.narg(title), sqlc.narg(body));
