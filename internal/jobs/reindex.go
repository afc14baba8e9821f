package jobs

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"example.com/laneway/internal/postgres"
)

type reindex struct{}

func (reindex) Kind() string { return "reindex_jobs" }

// scheduleReindex keeps the queue's indexes small, in place of River's own reindexer. That one works CONCURRENTLY,
// so it waits for every open transaction, a backup's too, and leaves an invalid index behind when it gives up.
// The table is small enough to do at once, and an attempt that cannot be quick leaves nothing.
func (r *Runner) scheduleReindex() {
	Handle(r, func(ctx context.Context, _ reindex) error {
		_, err := r.db.JobPool().Exec(ctx, `
			SET LOCAL lock_timeout = '100ms';
			SET LOCAL statement_timeout = '1s';
			REINDEX TABLE `+postgres.JobSchema+`.river_job`)
		return err
	})
	r.client.PeriodicJobs().Add(river.NewPeriodicJob(
		river.PeriodicInterval(24*time.Hour),
		func() (river.JobArgs, *river.InsertOpts) { return reindex{}, &river.InsertOpts{MaxAttempts: 5} },
		nil,
	))
}
