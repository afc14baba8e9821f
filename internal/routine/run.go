package routine

import (
	"context"
	"errors"
	"time"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/postgres"
)

// runJob makes every card that is due. Any number of them can run at once, and what one leaves undone the next one finds.
type runJob struct{}

func (runJob) Kind() string { return "run_schedules" }

func RegisterJobs(runner *jobs.Runner, db *postgres.DB) {
	jobs.Handle(runner, func(ctx context.Context, _ runJob) error {
		due, err := db.ScheduleListDue(ctx)
		for i := 0; i < len(due) && ctx.Err() == nil; i++ {
			touches := postgres.Touches{Boards: []int64{due[i].BoardID}, Last: true}
			err = errors.Join(err, postgres.Run(ctx, db, touches, postgres.Statement((*dbgen.Queries).ScheduleRun, due[i].ID)))
		}
		return err
	})
	runner.Every(30*time.Second, runJob{})
}
