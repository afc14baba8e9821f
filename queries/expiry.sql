-- name: ExpiredDelete :exec
WITH sessions AS (DELETE FROM credentials WHERE kind = 'session' AND expires_at < now()),
     invitations AS (DELETE FROM invitations WHERE expires_at < now()),
     reset_links AS (DELETE FROM reset_links WHERE expires_at < now()),
     unsubscribe_links AS (DELETE FROM unsubscribe_links WHERE expires_at < now()),
     mails AS (DELETE FROM mails WHERE created_at < now() - interval '14 days'),
     audit_log AS (DELETE FROM audit_log WHERE at < now() - interval '2 years'),
     failures AS (DELETE FROM sign_in_failures WHERE drained_at < now()),
     reminders AS (DELETE FROM reminders WHERE due_date < current_date - 2),
     attachments AS (DELETE FROM attachments WHERE NOT shown AND taken_card_id IS NULL AND least(drafted_at, removed_at) < now() - interval '7 days'),
     presence AS (DELETE FROM presence WHERE expires_at < now())
DELETE FROM idempotency_keys WHERE created_at < now() - interval '24 hours';
