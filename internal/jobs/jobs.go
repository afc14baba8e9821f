// Package jobs runs background work on River. A job waits in the database, and any instance may take it.
// SQL adds one in the writing transaction with enqueue_job.
package jobs

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"example.com/laneway/internal/postgres"
)

const (
	// Timeout bounds a job. Longer work does a part, and returns river.JobSnooze(0) to go on.
	Timeout = 2 * time.Minute
	// Jobs mostly wait for other hosts, holding no connection, so many can run at once.
	maxRunning   = 200
	drainTimeout = 5 * time.Second
)

type Options struct {
	// PollInterval is how often an instance looks for jobs. The default is a second.
	PollInterval time.Duration
	// NothingOverdue lets each periodic job wait one interval before its first run.
	NothingOverdue bool
}

// Runner is an instance's share of the work. Features call Handle and Every before it runs.
type Runner struct {
	client   *river.Client[pgx.Tx]
	workers  *river.Workers
	db       *postgres.DB
	failures *failureLog
	options  Options
}

func New(db *postgres.DB, log *slog.Logger, options Options) (*Runner, error) {
	poll := cmp.Or(options.PollInterval, time.Second)
	workers, failures := river.NewWorkers(), &failureLog{log: log}
	client, err := river.NewClient(riverpgxv5.New(db.JobPool()), &river.Config{
		Schema:  postgres.JobSchema,
		Workers: workers,
		Queues:  map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: maxRunning}},
		// Notifying would make each commit that adds a job wait for the cluster's one NOTIFY lock.
		PollOnly:          true,
		FetchPollInterval: poll,
		FetchCooldown:     min(poll, river.FetchCooldownDefault),
		// During an upgrade, a new kind of job waits for an instance that knows it.
		FetchOnlyKnownKinds:         true,
		JobTimeout:                  Timeout,
		RescueStuckJobsAfter:        Timeout + time.Minute,
		SoftStopTimeout:             drainTimeout,
		CompletedJobRetentionPeriod: time.Minute,
		ReindexerIndexNames:         []string{}, // see scheduleReindex
		Logger:                      slog.New(warningsOnly{log.Handler()}),
		ErrorHandler:                failures,
	})
	if err != nil {
		return nil, fmt.Errorf("prepare background work: %w", err)
	}
	runner := &Runner{client: client, workers: workers, db: db, failures: failures, options: options}
	runner.scheduleReindex()
	return runner, nil
}

// Handle names the function that does one kind of job. It is called at least once for each job:
// again, with backoff, if it fails, and again if its instance dies.
func Handle[Args river.JobArgs](r *Runner, work func(context.Context, Args) error) {
	river.AddWorker(r.workers, river.WorkFunc(func(ctx context.Context, job *river.Job[Args]) error {
		return work(ctx, job.Args)
	}))
}

// Every adds a job soon after the start and then at each interval, once among all instances.
// One that fails is not tried again, since the next is coming.
func (r *Runner) Every(interval time.Duration, args river.JobArgs) {
	r.client.PeriodicJobs().Add(river.NewPeriodicJob(
		river.PeriodicInterval(interval),
		func() (river.JobArgs, *river.InsertOpts) { return args, &river.InsertOpts{MaxAttempts: 1} },
		&river.PeriodicJobOpts{RunOnStart: !r.options.NothingOverdue},
	))
}

// Enqueue adds a job outside any transaction. The options may be nil.
func (r *Runner) Enqueue(ctx context.Context, args river.JobArgs, options *river.InsertOpts) error {
	_, err := r.client.Insert(ctx, args, options)
	return err
}

// Start begins to take jobs. The caller must call Stop.
func (r *Runner) Start(ctx context.Context) error {
	if err := r.client.Start(context.WithoutCancel(ctx)); err != nil {
		return fmt.Errorf("start background work: %w", err)
	}
	return nil
}

// Stop gives running jobs a few seconds, and then cancels them, for another instance to take.
func (r *Runner) Stop() {
	_ = r.client.Stop(context.Background()) // it fails only when its context ends
}
