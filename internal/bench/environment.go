package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/jackc/pgx/v5"
)

// An environment is what a scenario works with: a migrated database and a team of users. The
// processes and connections that a scenario opens through it end with the scenario.
type environment struct {
	options

	cluster  *cluster
	url      string
	db       *pgx.Conn
	team     []user // the members of every seeded board; the first is its owner
	large    *board // see largeBoard
	cleanUps []func()
}

const teamSize = 10

func openEnvironment(ctx context.Context, opts options, url string) (*environment, error) {
	if _, err := output(command(ctx, url, opts.binary, "migrate")); err != nil {
		return nil, err
	}
	db, err := pgx.Connect(ctx, url)
	if err != nil {
		return nil, err
	}
	// As on the server's own connections: a trigger's plan from when a table was empty
	// would scan all of it for each row that is seeded.
	if _, err := db.Exec(ctx, "SET enable_seqscan = off; SET jit = off"); err != nil {
		return nil, err
	}
	env := &environment{options: opts, url: url, db: db}
	if env.team, err = env.addUsers(ctx, teamSize); err != nil {
		return nil, err
	}
	return env, nil
}

// size chooses by the -quick flag.
func (env *environment) size(full, quick int) int {
	if env.quick {
		return quick
	}
	return full
}

func (env *environment) atCleanUp(fn func()) { env.cleanUps = append(env.cleanUps, fn) }

func (env *environment) cleanUp() {
	for _, fn := range slices.Backward(env.cleanUps) {
		fn()
	}
	env.cleanUps = nil
}

// list returns the one column that a query selects.
func list[T any](ctx context.Context, env *environment, query string, args ...any) ([]T, error) {
	rows, _ := env.db.Query(ctx, query, args...) // CollectRows reports the error
	return pgx.CollectRows(rows, pgx.RowTo[T])
}

// command keeps the database's password out of the process list, and the caller's
// settings from changing what is measured.
func command(ctx context.Context, databaseURL, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = []string{"DATABASE_URL=" + databaseURL, "PGDATABASE=" + databaseURL, "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH")}
	return cmd
}

func output(cmd *exec.Cmd) ([]byte, error) {
	printed, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, printed)
	}
	return printed, nil
}
