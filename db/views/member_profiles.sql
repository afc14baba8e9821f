-- A board's people, as its lists show them.
CREATE OR REPLACE VIEW member_profiles AS
SELECT m.board_id, u.id, u.name, u.handle, u.is_guest, u.picture_id, m.role, (u.deactivated_at IS NOT NULL)::boolean AS deactivated,
       fold_text(u.name)::text AS name_key
FROM members m JOIN users u ON u.id = m.user_id;
