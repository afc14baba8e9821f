-- Who can get mail, and how often they want it. No notification from before since is mailed.
CREATE OR REPLACE VIEW mail_recipients AS
SELECT u.id AS user_id, u.email, coalesce(p.frequency, 'soon')::text AS frequency, coalesce(p.time_zone, 'UTC')::text AS time_zone,
       greatest(p.since, (SELECT coalesce(mail_since, 'infinity') FROM instance_settings WHERE only_row), now() - interval '2 days')::timestamptz AS since
FROM users u LEFT JOIN mail_preferences p ON p.user_id = u.id
WHERE u.deactivated_at IS NULL;
