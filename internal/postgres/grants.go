package postgres

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/db"
)

// Two patterns, since one that starts with a literal is far faster to search for.
var creations = []*regexp.Regexp{
	regexp.MustCompile(`CREATE [A-Z ]*?(?:TABLE|VIEW|SEQUENCE|FUNCTION|PROCEDURE)(?: IF NOT EXISTS)? (?:\w+\.)?(\w+)`),
	regexp.MustCompile(`RENAME TO (\w+)`),
}

// objectNames reads what the migrations create, since their schema may hold other people's tables too.
func objectNames(files fs.FS) []string {
	names := []string{"schema_migrations"}
	paths, _ := fs.Glob(files, migrationFiles) // Only a malformed pattern fails.
	for _, path := range paths {
		sql, _ := fs.ReadFile(files, path) // Applying it would report the error.
		for _, creation := range creations {
			for _, match := range creation.FindAllSubmatch(sql, -1) {
				names = append(names, string(match[1]))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

var ownNames = sync.OnceValue(func() []string { return objectNames(db.Migrations) })

// RevokeDefaultGrants takes back what ALTER DEFAULT PRIVILEGES gives other roles on Laneway's tables and functions.
// A grant that no default would have made was made on purpose, and stays.
func RevokeDefaultGrants(ctx context.Context, conn *pgx.Conn, log *slog.Logger) error {
	return revokeDefaultGrants(ctx, conn, ownNames(), log)
}

func revokeDefaultGrants(ctx context.Context, conn *pgx.Conn, names []string, log *slog.Logger) error {
	var roles, statements []string
	err := conn.QueryRow(ctx, defaultGrants, names, JobSchema).Scan(&roles, &statements)
	if err == nil && len(statements) > 0 {
		if _, err = conn.Exec(ctx, strings.Join(statements, ";")); err == nil {
			log.Info("revoked what default privileges gave other roles on Laneway's data", "roles", roles)
		}
	}
	if err != nil {
		return fmt.Errorf("revoke default privileges: %w", err)
	}
	return nil
}

// The type letters are those of pg_default_acl. Anyone may read the analytics views, which decide for themselves what to show.
// They read analytics_keys with their reader's rights.
const defaultGrants = `
	WITH objects (type, kind, identity, name, schema, owner, acl) AS (
		SELECT CASE relkind WHEN 'S' THEN 'S' ELSE 'r' END, 'TABLE', oid::regclass::text, coalesce((
			SELECT t.relname FROM pg_depend d JOIN pg_class t ON t.oid = d.refobjid -- a sequence goes by its table's name
			WHERE c.relkind = 'S' AND d.classid = c.tableoid AND d.objid = c.oid AND d.refclassid = t.tableoid LIMIT 1
		), relname), relnamespace, relowner, relacl FROM pg_class c WHERE relacl IS NOT NULL
		UNION ALL
		SELECT 'f', 'ROUTINE', oid::regprocedure::text, proname, pronamespace, proowner, proacl FROM pg_proc WHERE proacl IS NOT NULL
		UNION ALL
		SELECT 'n', 'SCHEMA', quote_ident(nspname), NULL, oid, nspowner, nspacl FROM pg_namespace
	), unwanted AS (
		SELECT o.kind, o.identity, string_agg(DISTINCT g.privilege_type, ', ') AS privileges,
		       CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END AS role
		FROM objects o
		JOIN pg_namespace n ON n.oid = o.schema
		CROSS JOIN aclexplode(o.acl) g
		JOIN pg_default_acl d ON d.defaclrole = o.owner AND d.defaclobjtype::text = o.type AND d.defaclnamespace IN (0, o.schema)
		JOIN aclexplode(d.defaclacl) given ON (given.grantee, given.privilege_type) = (g.grantee, g.privilege_type)
		WHERE (n.nspname IN (current_schema(), 'analytics') AND o.name = ANY ($1) OR n.nspname IN ($2, 'analytics_keys') OR n.nspname = 'analytics' AND o.type = 'n')
		  AND g.grantee <> o.owner AND pg_has_role(o.owner, 'USAGE')
		  AND NOT (n.nspname = 'analytics' AND g.grantee = 0 AND g.privilege_type IN ('SELECT', 'USAGE'))
		  AND NOT (n.nspname = 'analytics_keys' AND g.grantee = 0 AND g.privilege_type = 'SELECT')
		GROUP BY o.kind, o.identity, g.grantee
	)
	SELECT array_agg(DISTINCT role), array_agg(format('REVOKE %s ON %s %s FROM %s CASCADE', privileges, kind, identity, role)) FROM unwanted`
