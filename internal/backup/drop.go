package backup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// dropLaneway empties its schemas. The role need not own the schema of the tables, or the extensions in it, so they stay.
func dropLaneway(ctx context.Context, conn *pgx.Conn, own string) error {
	if ours, err := holdsLaneway(ctx, conn); err != nil || !ours {
		return err
	}
	schemas := schemasWith(own)
	before, err := texts(ctx, conn, othersViews, schemas)
	if err != nil {
		return err
	}
	drops, err := texts(ctx, conn, `
		SELECT format('DROP SCHEMA %I CASCADE', nspname) FROM pg_namespace WHERE nspname = ANY ($1) AND nspname <> current_schema()
		UNION ALL
		SELECT format('DROP %s IF EXISTS %s CASCADE', kind, (pg_identify_object(catalog, oid, 0)).identity)
		FROM (
			SELECT 'pg_class'::regclass AS catalog, oid, relnamespace AS schema,
			       CASE relkind WHEN 'v' THEN 'VIEW' WHEN 'm' THEN 'MATERIALIZED VIEW' WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END AS kind
			FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'm', 'S')
			UNION ALL SELECT 'pg_proc'::regclass, oid, pronamespace, 'ROUTINE' FROM pg_proc
			UNION ALL SELECT 'pg_type'::regclass, oid, typnamespace, 'TYPE' FROM pg_type
		) object
		WHERE schema = quote_ident(current_schema())::regnamespace AND NOT EXISTS (
			-- It is part of an extension or of another object.
			SELECT FROM pg_depend WHERE classid = catalog AND objid = object.oid AND objsubid = 0 AND deptype IN ('e', 'i')
		)`, schemas)
	if err != nil {
		return err
	}
	if _, err := conn.Exec(ctx, strings.Join(drops, ";")); err != nil {
		return fmt.Errorf("clear the database: %w", err)
	}
	after, err := texts(ctx, conn, othersViews, schemas)
	if lost := slices.DeleteFunc(before, func(name string) bool { return slices.Contains(after, name) }); err == nil && len(lost) > 0 {
		return fmt.Errorf("these views depend on Laneway's and are in no backup, so save and drop them first: %s", strings.Join(lost, ", "))
	}
	return err
}

const othersViews = `
	SELECT oid::regclass::text FROM pg_class
	WHERE relkind IN ('v', 'm') AND relpersistence <> 't' AND relnamespace NOT IN (SELECT oid FROM pg_namespace WHERE nspname = ANY ($1))
	ORDER BY 1`
