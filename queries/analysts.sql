-- name: AnalystAdd :one
INSERT INTO analysts (login, user_id)
SELECT sqlc.arg(login), id FROM users WHERE lower(email) = lower(@email) AND deactivated_at IS NULL
RETURNING user_id;

-- name: AnalystList :many
SELECT a.login, u.email, (u.deactivated_at IS NOT NULL)::boolean AS deactivated,
       (to_regrole(quote_ident(a.login)) IS NOT NULL)::boolean AS role_exists,
       (SELECT count(*) FROM board_access WHERE user_id = u.id) AS boards
FROM analysts a JOIN users u ON u.id = a.user_id
ORDER BY a.login;

-- name: AnalystRemove :execrows
DELETE FROM analysts WHERE login = @login;

-- name: AnalystRoleExists :one
SELECT (to_regrole(quote_ident(@login::text)) IS NOT NULL)::boolean;
