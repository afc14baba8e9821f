-- Each saved view with each user who may see it.
CREATE OR REPLACE VIEW visible_views AS
SELECT v.id, v.board_id, v.owner_id, v.name, v.settings, v.shared, v.team_id, m.user_id,
       (NOT v.shared OR m.role >= 'editor' AND b.archived_at IS NULL)::boolean AS can_edit
FROM saved_views v
JOIN boards b ON b.id = v.board_id
JOIN board_access m ON m.board_id = v.board_id
WHERE v.shared OR m.user_id = v.owner_id
UNION ALL
SELECT * FROM (
    SELECT v.id, v.board_id, v.owner_id, v.name, v.settings, v.shared, v.team_id, v.owner_id AS user_id, true AS can_edit
    FROM saved_views v WHERE v.board_id IS NULL AND v.team_id IS NULL
    UNION ALL
    SELECT v.id, v.board_id, v.owner_id, v.name, v.settings, v.shared, v.team_id, t.user_id, t.maintainer OR t.user_id = v.owner_id
    FROM saved_views v JOIN team_members t ON t.team_id = v.team_id
) across_boards
WHERE current_setting('laneway.scope_user', true) IS DISTINCT FROM user_id::text; -- not for a token that is limited to some boards
