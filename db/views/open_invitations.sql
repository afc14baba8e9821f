-- Invitations that can still be accepted. One names its board only while its sender owns it. One from someone who is
-- not an admin lasts only while they own the board and may invite guests. A set-up link lasts only while there is no admin.
CREATE OR REPLACE VIEW open_invitations AS
SELECT i.id, i.secret_hash, i.invited_by, sender.name AS invited_by_name,
       b.id AS board_id, b.name AS board_name, i.role, i.created_at, i.expires_at,
       i.email, i.is_guest, i.team_id, t.name AS team_name, i.maintainer,
       coalesce(mail.state, '')::text AS mail_state, coalesce(mail.error, '')::text AS mail_error
FROM invitations i
LEFT JOIN users sender ON sender.id = i.invited_by
LEFT JOIN board_access m ON m.board_id = i.board_id AND m.user_id = i.invited_by AND m.role = 'owner'
LEFT JOIN boards b ON b.id = m.board_id
LEFT JOIN teams t ON t.id = i.team_id
LEFT JOIN mails mail ON mail.invitation_id = i.id
WHERE i.expires_at > clock_timestamp() AND CASE
    WHEN i.invited_by IS NULL THEN NOT EXISTS (SELECT FROM users WHERE is_admin)
    ELSE sender.is_admin OR b.id IS NOT NULL AND i.is_guest AND (SELECT owners_invite_guests FROM instance_settings WHERE only_row)
END;
