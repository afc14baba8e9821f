-- The viewer's own teams come first.
-- name: TeamList :many
SELECT s.* FROM unnest(team_page_ids(@viewer_id, @query, @after_other, @after_name, @after_id, @row_limit)) WITH ORDINALITY AS page (id, n)
JOIN team_summaries s ON s.id = page.id AND s.viewer_id = @viewer_id
ORDER BY page.n;

-- name: TeamGet :one
SELECT * FROM team_summaries WHERE id = @id AND viewer_id = @viewer_id;

-- name: TeamCreate :one
SELECT create_team(@actor, @name, @description)::bigint;

-- name: TeamEdit :exec
SELECT edit_team(@actor, @team_id, @patch);

-- name: TeamDelete :exec
SELECT delete_team(@actor, @team_id);

-- name: TeamAuthorizeCredential :exec
SELECT authorize_team_credential(@credential_id, @team_id, @needs_admin);

-- Maintainers come first.
-- name: TeamMemberList :many
SELECT u.id, u.name, u.handle, u.picture_id, m.maintainer, m.from_provider, (u.deactivated_at IS NOT NULL)::boolean AS deactivated,
       fold_text(u.name)::text AS name_key
FROM unnest(team_member_page_ids(@team_id, @query, @after_other, @after_name, @after_id, @row_limit)) WITH ORDINALITY AS page (id, n)
JOIN team_members m ON m.team_id = @team_id AND m.user_id = page.id
JOIN users u ON u.id = m.user_id
ORDER BY page.n;

-- name: TeamMemberGet :one
SELECT u.id, u.name, u.handle, u.picture_id, m.maintainer, m.from_provider, (u.deactivated_at IS NOT NULL)::boolean AS deactivated,
       fold_text(u.name)::text AS name_key
FROM team_members m JOIN users u ON u.id = m.user_id
WHERE m.team_id = @team_id AND m.user_id = @user_id;

-- name: TeamMemberSet :exec
SELECT set_team_member(@actor, @team_id, @user_id, sqlc.narg(maintainer));

-- name: TeamMemberRemove :exec
SELECT remove_team_member(@actor, @team_id, @user_id);

-- name: TeamListBoards :many
SELECT b.id, b.name, b.archived_at, g.role, coalesce(p.color::text, '')::text AS color
FROM team_grants g JOIN boards b ON b.id = g.board_id JOIN board_access a ON a.board_id = b.id AND a.user_id = @viewer_id
LEFT JOIN board_profiles p ON p.board_id = b.id
WHERE g.team_id = @team_id
ORDER BY fold_text(b.name) COLLATE "C", b.id;

-- name: TeamGrantList :many
SELECT t.id, t.name, t.handle, g.role, (SELECT count(*) FROM team_members m WHERE m.team_id = t.id) AS member_count
FROM team_grants g JOIN teams t ON t.id = g.team_id
WHERE g.board_id = @board_id
ORDER BY fold_text(t.name) COLLATE "C", t.id;

-- name: TeamGrantSet :exec
SELECT set_team_grant(@actor, @board_id, @team_id, @role);

-- name: TeamGrantRemove :exec
SELECT remove_team_grant(@actor, @board_id, @team_id);

-- The board's teams, then others with somebody on it, which a guest is not told of.
-- name: TeamListMentionable :many
SELECT t.id, t.name, t.handle
FROM teams t LEFT JOIN team_grants g ON g.team_id = t.id AND g.board_id = @board_id
WHERE g.role IS NOT NULL
   OR NOT (SELECT is_guest FROM users WHERE users.id = @viewer_id)
      AND EXISTS (SELECT FROM team_members m JOIN board_access a ON a.user_id = m.user_id WHERE m.team_id = t.id AND a.board_id = @board_id)
ORDER BY g.role IS NULL, fold_text(t.name) COLLATE "C", t.id
LIMIT 500;
