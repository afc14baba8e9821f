package card

import (
	"context"
	"sync"
	"time"

	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/postgres"
)

// indexTexts indexes the texts of cards that came in large numbers. Until then, a search reads them.
type indexTexts struct{}

func (indexTexts) Kind() string { return "index_card_texts" }

func registerIndexing(runner *jobs.Runner, db *postgres.DB) {
	var running sync.Mutex // so that it takes one connection and one core at most
	jobs.Handle(runner, func(ctx context.Context, _ indexTexts) error {
		if !running.TryLock() {
			return nil
		}
		defer running.Unlock()
		return indexWaitingTexts(ctx, db)
	})
	runner.Every(15*time.Second, indexTexts{})
}

// indexWaitingTexts leaves what it has no time for to the next job.
func indexWaitingTexts(ctx context.Context, db *postgres.DB) error {
	more, err := db.SearchIndexCardTexts(ctx)
	if err != nil || !more {
		return err
	}
	for start := time.Now(); more && time.Since(start) < jobs.Timeout/2; {
		if more, err = db.SearchIndexCardTexts(ctx); err != nil {
			return err
		}
	}
	return db.SearchSettleCardTexts(ctx)
}
