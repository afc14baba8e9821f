package tracker

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/jobs"
)

// leaseTTL outlasts any one request to a provider, and a sync run renews its lease before each write.
const leaseTTL = 2 * time.Minute

// A claim is the arguments of a sync job: the board, and the lease that lets this job alone sync it.
type claim struct {
	BoardID int64  `json:"board_id"`
	Lease   string `json:"lease"`
}

func (claim) Kind() string { return "sync_tracker" }

func (t *Trackers) RegisterJobs(runner *jobs.Runner) { jobs.Handle(runner, t.sync) }

// Watch adds a job for each tracker that falls due, until ctx ends. It notices a change to
// a board by its revision, so writers do nothing for a tracker, whether or not there is one.
func (t *Trackers) Watch(ctx context.Context, runner *jobs.Runner) {
	ticker := time.NewTicker(t.options.CheckEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if err := t.enqueueDue(ctx, runner); err != nil && ctx.Err() == nil {
			t.options.Log.WarnContext(ctx, "cannot schedule syncing", "error", err)
		}
	}
}

// A job that is lost or fails needs no second attempt: its lease runs out, and the tracker is due again.
func (t *Trackers) enqueueDue(ctx context.Context, runner *jobs.Runner) error {
	due, err := t.db.TrackerClaimDue(ctx, leaseTTL)
	for _, row := range due {
		if err := runner.Enqueue(context.WithoutCancel(ctx), newClaim(row), &river.InsertOpts{MaxAttempts: 1}); err != nil {
			return err
		}
	}
	return err
}

func newClaim(row dbgen.TrackerClaimDueRow) claim {
	return claim{BoardID: row.BoardID, Lease: row.Lease}
}
