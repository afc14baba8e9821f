CREATE OR REPLACE VIEW report_people WITH (security_barrier) AS
SELECT b.board_id, m.user_id, u.name::text AS name, u.handle::text AS handle, m.role::text AS role, u.is_guest,
       u.deactivated::boolean AS deactivated
FROM flow_boards b
CROSS JOIN LATERAL (SELECT user_id, role FROM members WHERE board_id = b.board_id OFFSET 0) m
CROSS JOIN LATERAL (
    SELECT name || '' AS name, handle || '' AS handle, is_guest, deactivated_at IS NOT NULL AS deactivated FROM users WHERE id = m.user_id OFFSET 0
) u
CROSS JOIN flow_many;

CREATE OR REPLACE VIEW analytics.people AS
SELECT k.board_id, k.board_name, r.user_id, r.name, r.handle, r.role, r.is_guest, r.deactivated
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_people WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.people IS 'A member of the board, directly or through a team.';
COMMENT ON COLUMN analytics.people.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.people.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.people.user_id IS 'The user.';
COMMENT ON COLUMN analytics.people.name IS 'The user''s name.';
COMMENT ON COLUMN analytics.people.handle IS 'What follows the @ in a mention.';
COMMENT ON COLUMN analytics.people.role IS 'The strongest role that they have on the board.';
COMMENT ON COLUMN analytics.people.is_guest IS 'The account is a guest''s.';
COMMENT ON COLUMN analytics.people.deactivated IS 'The account is deactivated.';
