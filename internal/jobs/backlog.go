package jobs

import (
	"context"
	"time"

	"example.com/laneway/internal/postgres"
)

// Backlog describes the jobs of all instances.
type Backlog struct {
	Due, Running, Retrying int64
	LongestDue             time.Duration
}

func (r *Runner) Backlog(ctx context.Context) (b Backlog, err error) {
	err = r.db.JobPool().QueryRow(ctx, `
		SELECT count(*) FILTER (WHERE due), count(*) FILTER (WHERE state = 'running'), count(*) FILTER (WHERE state = 'retryable'),
		       coalesce(now() - min(scheduled_at) FILTER (WHERE due), '0')
		FROM `+postgres.JobSchema+`.river_job, LATERAL (SELECT state = 'available' AND scheduled_at <= now()) AS job (due)
		WHERE state IN ('available', 'running', 'retryable')`,
	).Scan(&b.Due, &b.Running, &b.Retrying, &b.LongestDue)
	return b, err
}

// Failures counts the attempts that have failed on this instance.
func (r *Runner) Failures() int64 { return r.failures.count.Load() }
