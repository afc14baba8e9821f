package faults

import (
	"fmt"
	"log/slog"
	"strings"

	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

// upgrade starts the next release's migration behind a transaction that has read the cards.
func (r *run) upgrade() {
	open, err := r.db.Pool.Begin(r.t.Context())
	testkit.Check(r.t, err)
	defer open.Rollback(r.t.Context()) //nolint:errcheck // for a test that fails before it commits
	_, err = open.Exec(r.t.Context(), "SELECT FROM analytics.cards")
	testkit.Check(r.t, err)

	log, migrated := new(testkit.Log), make(chan error, 1)
	migrator := postgres.Migrator{Files: testkit.NextRelease(r.t, "ALTER TABLE cards ADD novelty text"), Log: slog.New(slog.NewTextHandler(log, nil))}
	r.background.Go(func() {
		_, err := migrator.Run(r.t.Context(), r.db.Pool.Config().ConnString())
		migrated <- err
	})
	r.await("the migrator has logged who is in its way", func() bool {
		return strings.Contains(log.String(), fmt.Sprintf("process %d of role laneway", open.Conn().PgConn().PID()))
	})

	refused := r.journal.count(answered503)
	r.round(fault{"wait to migrate", func(*run, *instance) {}})
	testkit.Equal(r.t, "requests refused while the migration waited", r.journal.count(answered503)-refused, 0)
	testkit.Equal(r.t, "migrations that did not wait", len(migrated), 0)

	testkit.Check(r.t, open.Commit(r.t.Context()))
	testkit.Check(r.t, <-migrated)
	r.await("every instance has ended, and said why", func() bool {
		return strings.Count(strings.Join(r.journal.findings(), "\n"), postgres.ErrNewerDatabase.Error()) == len(r.instances)
	})
}
