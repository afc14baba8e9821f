package backup

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
)

// runArchive has pg_restore turn the archive into SQL, and runs that on conn. Were pg_restore
// to connect itself, nothing else could share its transaction.
// The SQL makes triggers only after it has loaded the rows, so none fires.
func (d Database) runArchive(ctx context.Context, conn *pgx.Conn, file *File) error {
	restore, err := d.command(ctx, conn, "pg_restore", "--file=-", "--no-owner", "--no-privileges", "--no-tablespaces")
	if err != nil {
		return err
	}
	restore.Stdin = file.archive()
	script, err := restore.StdoutPipe()
	if err != nil {
		return err
	}
	if err := restore.Start(); err != nil {
		return err
	}
	ran := runScript(ctx, conn, bufio.NewReaderSize(script, 64<<10))
	if ran != nil {
		_ = restore.Process.Kill() // It may have ended already.
		ran = fmt.Errorf("load the backup: %w", ran)
	}
	err = restore.Wait()
	// If it gave up by itself, that is why the script failed.
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() && ctx.Err() == nil {
		return fmt.Errorf("%w\na backup needs a PostgreSQL at least as new as the one that made it", restore.explain(ctx, err))
	}
	return cmp.Or(ran, restore.explain(ctx, err))
}

var (
	copyStart = regexp.MustCompile(`^COPY \S+ .*FROM stdin;\n$`)
	// These are commands of psql's, a setting that older servers lack, and comments on what the role may not own.
	skipped = regexp.MustCompile(`^(\\(un)?restrict \w+|SET transaction_timeout = 0;|COMMENT ON (SCHEMA public|EXTENSION \w+) IS .*';)\n$`)
	// The database may have these already, and pg_trgm in any schema.
	createSchema   = regexp.MustCompile(`^CREATE SCHEMA (.+);\n$`)
	createTrigrams = regexp.MustCompile(`^CREATE EXTENSION IF NOT EXISTS pg_trgm WITH SCHEMA (.+);\n$`)
)

// runScript runs SQL in which each COPY is followed by its rows. Only the SQL is held in memory.
func runScript(ctx context.Context, conn *pgx.Conn, script *bufio.Reader) error {
	var statements strings.Builder
	trigramNames := strings.NewReplacer()
	flush := func() error {
		defer statements.Reset()
		_, err := conn.Exec(ctx, statements.String())
		return err
	}
	for {
		line, err := script.ReadString('\n')
		switch {
		case errors.Is(err, io.EOF):
			statements.WriteString(line)
			return flush()
		case err != nil:
			return err
		case copyStart.MatchString(line):
			if err := flush(); err != nil {
				return err
			}
			if _, err := conn.PgConn().CopyFrom(ctx, &copyRows{script: script}, line); err != nil {
				return err
			}
		case createSchema.MatchString(line):
			statements.WriteString(createSchema.ReplaceAllString(line, "CREATE SCHEMA IF NOT EXISTS $1;\n"))
		case createTrigrams.MatchString(line):
			if err := flush(); err != nil {
				return err
			}
			if trigramNames, err = provideTrigrams(ctx, conn, createTrigrams.FindStringSubmatch(line)[1]); err != nil {
				return err
			}
		case strings.HasPrefix(line, "CREATE INDEX "):
			statements.WriteString(trigramNames.Replace(line))
		case !skipped.MatchString(line):
			statements.WriteString(line)
		}
	}
}

// provideTrigrams installs pg_trgm unless the database has it: in the backup's schema for it if there is one, and
// otherwise in public. It returns what turns the backup's names for its operator classes into this database's.
func provideTrigrams(ctx context.Context, conn *pgx.Conn, saved string) (*strings.Replacer, error) {
	var schema string
	err := conn.QueryRow(ctx, `
		SELECT coalesce((SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'pg_trgm'), to_regnamespace($1), 'public')::text`,
		saved).Scan(&schema)
	if err == nil {
		_, err = conn.Exec(ctx, "CREATE EXTENSION IF NOT EXISTS pg_trgm WITH SCHEMA "+schema)
	}
	return strings.NewReplacer(saved+".gin_trgm_ops", schema+".gin_trgm_ops", saved+".gist_trgm_ops", schema+".gist_trgm_ops"), err
}

// copyRows reads one table's rows, up to the line that ends them.
type copyRows struct {
	script *bufio.Reader
	row    []byte // what is left of it
	ended  bool
}

func (c *copyRows) Read(p []byte) (n int, err error) {
	for n < len(p) && !c.ended {
		if len(c.row) == 0 {
			if c.row, err = c.script.ReadBytes('\n'); err != nil {
				return n, io.ErrUnexpectedEOF
			}
			if c.ended = string(c.row) == "\\.\n"; c.ended {
				break
			}
		}
		copied := copy(p[n:], c.row)
		n, c.row = n+copied, c.row[copied:]
	}
	if c.ended {
		return n, io.EOF
	}
	return n, nil
}
