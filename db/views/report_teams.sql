CREATE OR REPLACE VIEW report_teams WITH (security_barrier) AS
SELECT b.board_id, g.team_id, (SELECT name FROM teams WHERE id = g.team_id)::text AS team_name, g.role::text AS role,
       ARRAY(SELECT user_id FROM team_members WHERE team_id = g.team_id ORDER BY 1)::bigint[] AS user_ids
FROM flow_boards b
CROSS JOIN LATERAL (SELECT team_id, role FROM team_grants WHERE board_id = b.board_id OFFSET 0) g
CROSS JOIN flow_many
WHERE NOT EXISTS (SELECT FROM analysts a JOIN users u ON u.id = a.user_id WHERE a.login = current_user::text AND u.is_guest);

CREATE OR REPLACE VIEW analytics.teams AS
SELECT k.board_id, k.board_name, r.team_id, r.team_name, r.role, r.user_ids
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_teams WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.teams IS 'A team that has a role on the board. A guest''s login sees none.';
COMMENT ON COLUMN analytics.teams.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.teams.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.teams.team_id IS 'The team.';
COMMENT ON COLUMN analytics.teams.team_name IS 'The team''s name.';
COMMENT ON COLUMN analytics.teams.role IS 'The role that it gives its people on the board.';
COMMENT ON COLUMN analytics.teams.user_ids IS 'Its people. They are user_id in people.';
