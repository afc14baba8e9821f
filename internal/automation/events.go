package automation

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const (
	lookEvery = 250 * time.Millisecond
	// Boards take turns side by side, so one that is locked, or has a backlog, holds up no other.
	boardsAtOnce = 4
	longestTurn  = time.Second
)

// FollowEvents runs rules on what happens to cards, until ctx ends. It finds its work by the boards' revisions,
// since a job for each commit would slow every move. All instances run it.
func FollowEvents(ctx context.Context, db *postgres.DB, log *slog.Logger) {
	warning := rate.Sometimes{Interval: 10 * time.Second}
	report := func(err error) {
		if err != nil && ctx.Err() == nil {
			warning.Do(func() { log.WarnContext(ctx, "cannot run the boards' rules", "error", err) })
		}
	}
	var inTurn sync.Map // of cursors' ids
	var turns errgroup.Group
	turns.SetLimit(boardsAtOnce)
	for {
		select {
		case <-ctx.Done():
			_ = turns.Wait() // each reports its own error
			return
		case <-time.After(lookEvery):
		}
		cursors, err := db.RuleListCursorsBehind(ctx)
		report(err)
		for _, cursor := range cursors {
			if _, taken := inTurn.LoadOrStore(cursor.ID, true); !taken {
				turns.Go(func() error {
					defer inTurn.Delete(cursor.ID)
					report(takeTurn(ctx, db, cursor.ID, cursor.BoardID))
					return nil
				})
			}
		}
	}
}

// takeTurn works until the cursor has caught up, or its time is over. A step that fails leaves the cursor for the next turn.
func takeTurn(ctx context.Context, db *postgres.DB, cursorID, boardID int64) (err error) {
	run := func(ctx context.Context, q *dbgen.Queries) (bool, error) { return q.RuleRunOnEvents(ctx, cursorID) }
	for atEvent, end := false, time.Now().Add(longestTurn); time.Now().Before(end); {
		if !atEvent {
			if atEvent, err = db.RuleSkipToEvent(ctx, cursorID); err != nil || !atEvent {
				return err
			}
		}
		if atEvent, err = postgres.Write(ctx, db, byRules(boardID), run); err != nil {
			return err
		}
	}
	return nil
}

// Rules number their own commands, so no write may follow them in a transaction.
func byRules(boardID int64) postgres.Touches {
	return postgres.Touches{Boards: []int64{boardID}, Last: true}
}
