package board

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/postgres"
)

// purgeJob removes the rows of all deleted boards and columns. See db/functions/boards/purge.sql.
type purgeJob struct{}

func (purgeJob) Kind() string { return "purge_deleted" }

func RegisterJobs(runner *jobs.Runner, db *postgres.DB) {
	var running sync.Mutex // so that purging takes one connection and one core at most
	jobs.Handle(runner, func(ctx context.Context, _ purgeJob) error {
		if !running.TryLock() {
			return river.JobSnooze(time.Second)
		}
		defer running.Unlock()
		return purge(ctx, db)
	})
	runner.Every(time.Hour, purgeJob{}) // for a deletion whose job was lost, as by a restore
}

// purge takes one step on each board in turn, so that a small one does not wait for a large one.
func purge(ctx context.Context, db *postgres.DB) error {
	for start := time.Now(); time.Since(start) < jobs.Timeout/2; {
		boards, err := db.PurgeListBoards(ctx)
		for _, id := range boards {
			touches := postgres.Touches{Boards: []int64{id}, ReadCommitted: true} // a webhook's sender may still change a delivery
			err = errors.Join(err, postgres.Run(ctx, db, touches, postgres.Statement((*dbgen.Queries).PurgeStep, id)))
		}
		if err != nil || len(boards) == 0 {
			return err
		}
	}
	return river.JobSnooze(0)
}
