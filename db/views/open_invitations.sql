-- Invitations that can still be accepted. One names its board only while its sender owns it.
-- A set-up link lasts only while there is no admin.
CREATE OR REPLACE VIEW open_invitations AS
SELECT i.id, i.secret_hash, i.invited_by, sender.name AS invited_by_name,
       b.id AS board_id, b.name AS board_name, i.role, i.created_at, i.expires_at
FROM invitations i
LEFT JOIN users sender ON sender.id = i.invited_by
LEFT JOIN board_access m ON m.board_id = i.board_id AND m.user_id = i.invited_by AND m.role = 'owner'
LEFT JOIN boards b ON b.id = m.board_id
WHERE i.expires_at > clock_timestamp() AND (i.invited_by IS NOT NULL OR NOT EXISTS (SELECT FROM users WHERE is_admin));
