-- The strongest role that each person's teams have on each board. members.team_role is kept equal to it.
CREATE OR REPLACE VIEW team_access AS
SELECT g.board_id, t.user_id, max(g.role) AS role
FROM team_grants g JOIN team_members t ON t.team_id = g.team_id
GROUP BY g.board_id, t.user_id;
