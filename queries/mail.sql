-- name: MailSetEnabled :exec
UPDATE instance_settings SET mail_since = CASE WHEN @enabled::boolean THEN now() END WHERE only_row AND (mail_since IS NULL) = @enabled::boolean;

-- name: MailClaim :one
SELECT * FROM claim_mail();

-- name: MailFinish :one
SELECT finish_mail(@mail_id, @attempt, sqlc.narg(error), @permanent)::boolean;

-- name: MailDrop :exec
DELETE FROM mails WHERE id = @mail_id;

-- name: MailWakeIfDue :exec
SELECT wake_mail() WHERE EXISTS (SELECT FROM mails WHERE next_attempt_at <= now());

-- name: MailQueueTest :one
SELECT * FROM queue_test_mail(@credential_id);

-- name: MailQueueReset :exec
SELECT queue_reset_mail(@email);

-- name: MailQueueNotifications :exec
SELECT queue_notification_mails(@delay);

-- name: ResetRequest :one
SELECT request_password_reset(@email, @network)::integer;

-- name: MailIssueReset :one
SELECT issue_mailed_reset_link(@mail_id, @secret_hash)::boolean;

-- name: MailIssueInvitation :one
SELECT invited_by_name::text AS sender_name, board_name, team_name, role, maintainer, is_guest, expires_at
FROM open_invitations WHERE id = (SELECT issue_mailed_invitation(@mail_id, @secret_hash));

-- name: MailIssueUnsubscribe :exec
INSERT INTO unsubscribe_links (secret_hash, user_id) VALUES (@secret_hash, @user_id);

-- name: MailGetAdded :one
SELECT sender.name AS sender_name, b.name AS board_name, t.name AS team_name, coalesce(a.role::text, '')::text AS role,
       coalesce(tm.maintainer, false)::boolean AS maintainer
FROM mails m
JOIN mail_recipients r ON r.user_id = m.user_id AND r.frequency <> 'never'
JOIN users sender ON sender.id = m.sender_id
LEFT JOIN board_access a ON a.board_id = m.board_id AND a.user_id = m.user_id
LEFT JOIN boards b ON b.id = a.board_id
LEFT JOIN team_members tm ON tm.team_id = m.team_id AND tm.user_id = m.user_id
LEFT JOIN teams t ON t.id = tm.team_id
WHERE m.id = @mail_id AND (b.id IS NOT NULL OR t.id IS NOT NULL);

-- name: MailGatherNotifications :exec
SELECT gather_notifications(@mail_id);

-- The latest few items of each subject, with the subjects that ask something of the reader first.
-- name: MailListNotifications :many
WITH items AS (
    SELECT e.*, r.frequency, count(*) OVER () AS total, count(*) OVER subject AS of_subject, max(e.id) OVER subject AS latest_id,
           bool_or(e.kind IN ('mention', 'assignment')) OVER subject AS personal,
           row_number() OVER (subject ORDER BY e.kind IN ('mention', 'assignment') DESC, e.id DESC) AS place
    FROM mails m
    JOIN mail_recipients r ON r.user_id = m.user_id AND r.frequency <> 'never'
    JOIN inbox_entries e ON e.user_id = m.user_id AND e.mailed_at = m.created_at AND e.read_at IS NULL
    WHERE m.id = @mail_id
    WINDOW subject AS (PARTITION BY e.subject)
)
SELECT kind, subject, board_id, board_name, card_id, card_key, card_title, note_id, note_title, actor_name, detail, card_count,
       frequency, total, of_subject
FROM items WHERE place <= @per_subject::integer ORDER BY personal DESC, latest_id DESC, id LIMIT @max_rows;

-- name: MailUnsubscribe :exec
SELECT unsubscribe(@secret_hash);

-- name: MailPreferencesGet :one
SELECT frequency, time_zone FROM mail_recipients WHERE user_id = @user_id;

-- name: MailPreferencesSet :exec
SELECT set_mail_preferences(@user_id, @frequency, sqlc.narg(time_zone));

-- name: MailList :many
SELECT * FROM mails WHERE id < @before_id AND (error IS NOT NULL OR NOT @only_failed::boolean) ORDER BY id DESC LIMIT @page_size;

-- name: MailCountFailed :one
SELECT count(*) FROM mails WHERE error IS NOT NULL;

-- name: ResetLinkIsMailed :one
SELECT EXISTS (SELECT FROM reset_links WHERE secret_hash = @secret_hash AND made_by IS NULL);
