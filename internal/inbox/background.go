package inbox

import (
	"context"
	"log/slog"
	"time"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/postgres"
)

const (
	shortestRest = 500 * time.Millisecond
	longestRest  = 5 * time.Second
	remindEvery  = 30 * time.Second
)

type remindJob struct{}

func (remindJob) Kind() string { return "remind_assignees" }

type expireJob struct{}

func (expireJob) Kind() string { return "expire_inbox_items" }

type columnJob struct {
	ColumnID int64     `json:"column_id"`
	Archived bool      `json:"archived"`
	ActorID  *int64    `json:"actor_id"`
	At       time.Time `json:"at"`
}

func (columnJob) Kind() string { return "notify_of_column" }

func RegisterJobs(runner *jobs.Runner, db *postgres.DB) {
	jobs.Handle(runner, func(ctx context.Context, job columnJob) error {
		return db.InboxNotifyOfColumn(ctx, dbgen.InboxNotifyOfColumnParams(job))
	})
	jobs.Handle(runner, func(ctx context.Context, _ remindJob) error { return db.InboxRemind(ctx) })
	runner.Every(remindEvery, remindJob{})
	jobs.Handle(runner, func(ctx context.Context, _ expireJob) error {
		for {
			if deleted, err := db.InboxDeleteExpired(ctx); err != nil || deleted == 0 {
				return err
			}
		}
	})
	runner.Every(time.Hour, expireJob{})
}

// NotifyWatchers follows every board's record until ctx ends. A step that fails, as when its card is deleted
// at that moment, leaves its cursor for the next round.
func NotifyWatchers(ctx context.Context, db *postgres.DB, log *slog.Logger) {
	jobs.Follower[int64]{
		Warning: "cannot notify watchers", Find: db.InboxListCursorsBehind, Do: db.InboxNotifyWatchers, AtOnce: 1,
		// With many busy boards, fewer rounds leave the cores to the writers.
		Rest: func(worked time.Duration) time.Duration { return min(max(10*worked, shortestRest), longestRest) },
	}.Run(ctx, log)
}
