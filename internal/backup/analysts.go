package backup

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
)

// Analyst is a database login, and the user whose boards it saw.
type Analyst struct {
	Login, Email string
	// RoleExists means that the cluster has a role of that name, which may be someone else's.
	RoleExists bool
}

func listAnalysts(ctx context.Context, conn *pgx.Conn) ([]Analyst, error) {
	var exists bool
	if err := conn.QueryRow(ctx, "SELECT to_regclass('analysts') IS NOT NULL").Scan(&exists); err != nil || !exists {
		return nil, err
	}
	rows, _ := conn.Query(ctx, `
		SELECT a.login, u.email, to_regrole(quote_ident(a.login)) IS NOT NULL
		FROM analysts a JOIN users u ON u.id = a.user_id ORDER BY a.login`)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Analyst])
}

// settleAnalysts returns those who lose their boards. The views trust a role by its name alone, and
// in another cluster or at another time that name may be anyone's. So an analyst of the backup stays
// only if this database trusted the same login, for the same user, just before the restore.
func settleAnalysts(ctx context.Context, conn *pgx.Conn, before []Analyst) (leftOut []Analyst, err error) {
	restored, err := listAnalysts(ctx, conn)
	if err != nil {
		return nil, err
	}
	for _, analyst := range restored {
		if analyst.RoleExists && slices.Contains(before, analyst) {
			continue
		}
		if _, err := conn.Exec(ctx, "DELETE FROM analysts WHERE login = $1", analyst.Login); err != nil {
			return nil, err
		}
		leftOut = append(leftOut, analyst)
	}
	for _, analyst := range before {
		if !slices.ContainsFunc(restored, func(a Analyst) bool { return a.Login == analyst.Login }) {
			leftOut = append(leftOut, analyst)
		}
	}
	return leftOut, nil
}
