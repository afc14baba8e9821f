package backup

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
)

// program is a run of one of PostgreSQL's programs.
type program struct {
	*exec.Cmd

	complaints *strings.Builder
}

func (d Database) command(ctx context.Context, conn *pgx.Conn, name string, args ...string) (program, error) {
	var major int
	if err := conn.QueryRow(ctx, "SELECT current_setting('server_version_num')::integer / 10000").Scan(&major); err != nil {
		return program{}, err
	}
	path, err := d.Program(name, major)
	if err != nil {
		return program{}, err
	}
	p := program{exec.CommandContext(ctx, path, args...), new(strings.Builder)}
	p.Stderr = p.complaints
	return p, nil
}

// explain adds what the program said to the error that it ended with.
func (p program) explain(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return fmt.Errorf("%s failed (%w): %s", filepath.Base(p.Path), err, strings.TrimSpace(p.complaints.String()))
}
