package jobs

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"
)

const lookEvery = 250 * time.Millisecond

// A Follower does work that commits leave behind, and that it finds for itself, since a job for each commit would
// slow every move. All instances run it.
type Follower[Work comparable] struct {
	// Warning is logged, now and then, with what Find or Do returns.
	Warning string
	Find    func(context.Context) ([]Work, error)
	// Do may leave some undone, which is then found again.
	Do     func(context.Context, Work) error
	AtOnce int
	// Rest, if set, gives the pause before the next look, from how long it took to hand out what the last one found.
	Rest func(worked time.Duration) time.Duration
}

// Run returns once ctx has ended, and the work in hand has had a few seconds to finish.
func (f Follower[Work]) Run(ctx context.Context, log *slog.Logger) {
	warning := rate.Sometimes{Interval: 10 * time.Second}
	report := func(err error) {
		if err != nil && ctx.Err() == nil {
			warning.Do(func() { log.WarnContext(ctx, f.Warning, "error", err) })
		}
	}
	working, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	context.AfterFunc(ctx, func() { time.AfterFunc(drainTimeout, cancel) })

	var inHand sync.Map
	var turns errgroup.Group
	turns.SetLimit(f.AtOnce)
	// Followers that looked in step would each take a connection.
	for rest := lookEvery + rand.N(lookEvery); ; { //nolint:gosec // the delay is no secret
		select {
		case <-ctx.Done():
			_ = turns.Wait() // each reports its own error
			return
		case <-time.After(rest):
		}
		began := time.Now()
		found, err := f.Find(ctx)
		report(err)
		for _, work := range found {
			if _, taken := inHand.LoadOrStore(work, true); !taken && ctx.Err() == nil {
				turns.Go(func() error {
					defer inHand.Delete(work)
					report(f.Do(working, work))
					return nil
				})
			}
		}
		rest = lookEvery
		if f.Rest != nil {
			rest = f.Rest(time.Since(began))
		}
	}
}
