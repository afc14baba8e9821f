package automation

import (
	"context"
	"log/slog"
	"time"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/postgres"
)

const (
	// Boards take turns side by side, so one that is locked, or has a backlog, holds up no other.
	boardsAtOnce = 4
	longestTurn  = time.Second
)

// FollowEvents runs rules on what happens to cards, until ctx ends.
func FollowEvents(ctx context.Context, db *postgres.DB, log *slog.Logger) {
	jobs.Follower[dbgen.RuleListCursorsBehindRow]{
		Warning: "cannot run the boards' rules", Find: db.RuleListCursorsBehind, AtOnce: boardsAtOnce,
		Do: func(ctx context.Context, cursor dbgen.RuleListCursorsBehindRow) error {
			return takeTurn(ctx, db, cursor.ID, cursor.BoardID)
		},
	}.Run(ctx, log)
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
