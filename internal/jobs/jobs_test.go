package jobs_test

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

type greeting struct {
	Text string `json:"text"`
}

func (greeting) Kind() string { return "greeting" }

func newRunner(t *testing.T, work func(context.Context, greeting) error) (*jobs.Runner, testkit.SQL) {
	t.Helper()
	t.Parallel()
	url := testkit.Database(t)
	db, err := postgres.OpenLazily(t.Context(), url)
	testkit.Check(t, err)
	t.Cleanup(db.Close)
	runner, err := jobs.New(db, slog.New(slog.NewTextHandler(t.Output(), nil)), jobs.Options{PollInterval: 10 * time.Millisecond})
	testkit.Check(t, err)
	jobs.Handle(runner, work)
	t.Cleanup(runner.Stop)
	return runner, testkit.Connect(t, url)
}

func TestJobsComeFromCommitsFromGoAndFromTheClock(t *testing.T) {
	heard := make(chan string, 10)
	runner, sql := newRunner(t, func(_ context.Context, g greeting) error { heard <- g.Text; return nil })
	runner.Every(time.Hour, greeting{"periodic"})
	sql.Exec(`BEGIN; SELECT enqueue_job('greeting', '{"text": "rolled back"}'); ROLLBACK`)
	sql.Exec(`SELECT enqueue_job('greeting', '{"text": "tomorrow"}', now() + interval '1 day')`)
	sql.Exec(`SELECT enqueue_job('greeting', '{"text": "committed"}')`)
	testkit.Check(t, runner.Enqueue(t.Context(), greeting{"enqueued"}, nil))
	testkit.Check(t, runner.Start(t.Context()))

	testkit.Eventually(t, "three jobs have run", func() bool { return len(heard) >= 3 })
	runner.Stop()
	testkit.Equal(t, "jobs", testkit.Tally([]string{<-heard, <-heard, <-heard}), map[string]int{"committed": 1, "enqueued": 1, "periodic": 1})
	testkit.Equal(t, "further jobs", len(heard), 0)
}

func TestStoppingWaitsForRunningJobs(t *testing.T) {
	turn := make(chan struct{})
	runner, sql := newRunner(t, func(ctx context.Context, _ greeting) error { turn <- struct{}{}; <-turn; return ctx.Err() })
	testkit.Check(t, runner.Enqueue(t.Context(), greeting{}, nil))
	testkit.Check(t, runner.Start(t.Context()))

	<-turn
	go close(turn)
	runner.Stop()
	testkit.Equal(t, "states", testkit.Column[string](sql, "SELECT state::text FROM river.river_job"), []string{"completed"})
}

func TestOtherLoginsCannotReachTheQueue(t *testing.T) {
	t.Parallel()
	sql := testkit.Connect(t, testkit.Database(t))
	testkit.Equal(t, "open to PUBLIC", testkit.Value[bool](sql, "SELECT has_schema_privilege('public', 'river', 'USAGE, CREATE')"), false)
}

func TestTheQueueIsReindexedBesideABackup(t *testing.T) {
	runner, sql := newRunner(t, func(context.Context, greeting) error { return nil })
	const file = "SELECT pg_relation_filenode('river.river_job_args_index')::bigint"
	before := testkit.Value[int64](sql, file)
	backup, err := sql.Pool.Begin(t.Context())
	testkit.Check(t, err)
	defer backup.Rollback(t.Context()) //nolint:errcheck // it changed nothing
	_, err = backup.Exec(t.Context(), "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1; LOCK TABLE river.river_job IN ACCESS SHARE MODE")
	testkit.Check(t, err)

	sql.Exec(`SELECT enqueue_job('reindex_jobs', '{}')`)
	testkit.Check(t, runner.Start(t.Context()))
	testkit.Eventually(t, "the index is rebuilt", func() bool { return testkit.Value[int64](sql, file) != before })
}
