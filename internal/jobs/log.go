package jobs

import (
	"context"
	"log/slog"
	"sync/atomic"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// warningsOnly drops River's informational logs, and lowers its errors to warnings: they are failed queries that it
// will try again, which the rest of the server logs as warnings.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, slog.LevelWarn)
}

func (h warningsOnly) Handle(ctx context.Context, record slog.Record) error {
	record.Level = slog.LevelWarn
	return h.Handler.Handle(ctx, record)
}

type failureLog struct {
	log   *slog.Logger
	count atomic.Int64
}

func (f *failureLog) HandleError(ctx context.Context, job *rivertype.JobRow, err error) *river.ErrorHandlerResult {
	f.count.Add(1)
	f.log.WarnContext(ctx, "a job failed", "kind", job.Kind, "attempt", job.Attempt, "error", err)
	return nil
}

func (f *failureLog) HandlePanic(ctx context.Context, job *rivertype.JobRow, value any, trace string) *river.ErrorHandlerResult {
	f.count.Add(1)
	f.log.ErrorContext(ctx, "a job panicked", "kind", job.Kind, "panic", value, "stack", trace)
	return nil
}
