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
	// These are commands of psql's, a setting that older servers lack, and statements about what
	// the database has already and the role may not own.
	skipped = regexp.MustCompile(
		`^(\\(un)?restrict \w+|SET transaction_timeout = 0;|CREATE SCHEMA public;|COMMENT ON (SCHEMA public|EXTENSION \w+) IS .*';)\n$`)
)

// runScript runs SQL in which each COPY is followed by its rows. Only the SQL is held in memory.
func runScript(ctx context.Context, conn *pgx.Conn, script *bufio.Reader) error {
	var statements strings.Builder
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
		case !skipped.MatchString(line):
			statements.WriteString(line)
		}
	}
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
