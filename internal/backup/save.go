// Package backup saves a whole database to a file with pg_dump, and restores it in one transaction.
// It meets databases of every version, so its SQL is its own and not in queries/.
package backup

import (
	"context"
	"errors"
	"io"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/postgres"
)

// schemasWith lists every schema that the migrations write to, given Laneway's own, which is usually public.
func schemasWith(own string) []string {
	return []string{own, "analytics", "analytics_keys", postgres.JobSchema}
}

// Database is one to save or to restore into.
type Database struct {
	URL string
	// Program finds pg_dump or pg_restore for a server of the given major version.
	Program func(name string, major int) (string, error)
}

// Save writes one snapshot of the database to path, and returns the file's size.
// It does not migrate, so a new release can save what the last one left.
func (d Database) Save(ctx context.Context, path string) (int64, error) {
	conn, err := postgres.Dial(ctx, d.URL)
	if err != nil {
		return 0, err
	}
	// The connection stays open, so that a restore sees it and refuses to start.
	defer conn.Close(context.WithoutCancel(ctx))

	own, err := postgres.UseSchema(ctx, conn)
	if err != nil {
		return 0, err
	}
	if ours, err := holdsLaneway(ctx, conn); err != nil {
		return 0, err
	} else if !ours {
		return 0, errors.New("the database holds no Laneway, so there is nothing to back up")
	}
	// Owners and grants name this cluster's roles. Laneway has no large objects,
	// but an analyst could make one that we may not read. Harder compression would
	// spend most of its time on attached files, which do not shrink.
	args := []string{
		"--format=custom", "--compress=1", "--no-privileges", "--no-blobs", "--extension=pg_trgm", "--encoding=UTF8",
		"--no-password", "--dbname=" + libpqSettings(conn.Config()),
	}
	for _, schema := range schemasWith(own) {
		args = append(args, "--schema="+pgx.Identifier{schema}.Sanitize())
	}
	dump, err := d.command(ctx, conn, "pg_dump", args...)
	if err != nil {
		return 0, err
	}
	dump.Env = append(dump.Environ(), "PGPASSWORD="+conn.Config().Password)
	return writeFile(path, func(archive io.Writer) error {
		dump.Stdout = archive
		return dump.explain(ctx, dump.Run())
	})
}

// FilesInS3 counts the files that a backup only names.
func (d Database) FilesInS3(ctx context.Context) (count int64, err error) {
	conn, err := postgres.Dial(ctx, d.URL)
	if err != nil {
		return 0, err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	if _, err := postgres.UseSchema(ctx, conn); err != nil {
		return 0, err
	}
	var hasFiles bool // the first release had none
	if err := conn.QueryRow(ctx, "SELECT to_regclass('unused_objects') IS NOT NULL").Scan(&hasFiles); err != nil || !hasFiles {
		return 0, err
	}
	err = conn.QueryRow(ctx, "SELECT count(object_key) FROM files").Scan(&count)
	return count, err
}
