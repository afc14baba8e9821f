package backup

import (
	"context"
	"log/slog"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/postgres"
)

// Revived is a way in that works after a restore, and did not in the database that it replaced.
type Revived struct {
	Kind  string // such as "API token"
	Name  string // a token's, a board's or a view's, or whom an invitation is for
	Email string // of whoever it belongs to, or made it
}

// access is what the database allowed before a restore.
type access struct {
	secretHashes [][]byte
	deactivated  []string // by email
}

// readAccess takes a database of any version, or an empty one.
func readAccess(ctx context.Context, conn *pgx.Conn) (a access, err error) {
	rows, _ := conn.Query(ctx, "SELECT name FROM unnest('{credentials,public_links,invitations,reset_links}'::text[]) AS name WHERE to_regclass(name) IS NOT NULL")
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil || len(tables) == 0 {
		return a, err
	}
	for _, table := range tables {
		if err := conn.QueryRow(ctx, "SELECT $1::bytea[] || ARRAY(SELECT secret_hash FROM "+table+")", a.secretHashes).Scan(&a.secretHashes); err != nil {
			return a, err
		}
	}
	err = conn.QueryRow(ctx, "SELECT ARRAY(SELECT email::text FROM users WHERE deactivated_at IS NOT NULL)").Scan(&a.deactivated)
	return a, err
}

// listRevived needs the restored database to have been migrated.
func (d Database) listRevived(ctx context.Context, before access) ([]Revived, error) {
	conn, err := postgres.DialToMigrate(ctx, d.URL, slog.Default())
	if err != nil {
		return nil, err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	if _, err := postgres.UseSchema(ctx, conn); err != nil {
		return nil, err
	}
	rows, _ := conn.Query(ctx, `
		SELECT kind, name, coalesce((SELECT email FROM users WHERE id = user_id), '') FROM (
			SELECT 'API token', name::text, user_id, secret_hash FROM credentials WHERE kind IN ('read', 'write') AND expires_at > now()
			UNION ALL
			SELECT 'calendar feed', v.name, c.user_id, c.secret_hash FROM credentials c JOIN saved_views v ON v.id = c.view_id
			UNION ALL
			SELECT 'public link', b.name, l.created_by, l.secret_hash FROM public_links l JOIN boards b ON b.id = l.board_id
			UNION ALL
			SELECT 'invitation', coalesce(email, 'anyone'), invited_by, secret_hash FROM open_invitations
			UNION ALL
			SELECT 'reset link', '', user_id, secret_hash FROM reset_links WHERE expires_at > now()
		) AS live (kind, name, user_id, secret_hash)
		WHERE secret_hash NOT IN (SELECT unnest($1::bytea[]))
		UNION ALL
		SELECT 'account', name, email FROM users WHERE deactivated_at IS NULL AND email = ANY ($2::text[])
		ORDER BY 1, 3, 2`, before.secretHashes, before.deactivated)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Revived])
}
