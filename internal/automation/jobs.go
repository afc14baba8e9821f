package automation

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/postgres"
)

const (
	timedEvery = time.Minute
	// A timed rule gives way to the others after this many cards, and to its board's people after each write.
	cardsInTurn  = 500
	cardsInWrite = 10
)

// timedJob is for one rule, or with no id for all.
type timedJob struct {
	RuleID int64 `json:"rule_id"`
}

func (timedJob) Kind() string { return "run_timed_rules" }

type expireJob struct{}

func (expireJob) Kind() string { return "expire_rule_runs" }

func RegisterJobs(runner *jobs.Runner, db *postgres.DB) {
	jobs.Handle(runner, func(ctx context.Context, job timedJob) error { return runTimedRules(ctx, db, job.RuleID) })
	runner.Every(timedEvery, timedJob{})
	jobs.Handle(runner, func(ctx context.Context, _ expireJob) error {
		for {
			if deleted, err := db.RuleDeleteOldRuns(ctx); err != nil || deleted == 0 {
				return err
			}
		}
	})
	runner.Every(time.Hour, expireJob{})
}

// runTimedRules gives every rule a turn, and more to those with a backlog until the next job is due.
func runTimedRules(ctx context.Context, db *postgres.DB, onlyID int64) error {
	rules, err := db.RuleListTimed(ctx, onlyID)
	for end := time.Now().Add(timedEvery); len(rules) > 0 && time.Now().Before(end); {
		rules = slices.DeleteFunc(rules, func(rule dbgen.RuleListTimedRow) bool {
			more, failure := takeTimedTurn(ctx, db, rule.ID, rule.BoardID)
			err = errors.Join(err, failure)
			return !more
		})
	}
	return err
}

func takeTimedTurn(ctx context.Context, db *postgres.DB, ruleID, boardID int64) (more bool, err error) {
	waiting, err := db.RuleListWaitingCards(ctx, dbgen.RuleListWaitingCardsParams{RuleID: ruleID, Most: cardsInTurn})
	if err != nil {
		return false, err
	}
	for ids := range slices.Chunk(waiting, cardsInWrite) {
		run := postgres.Statement((*dbgen.Queries).RuleRunTimed, dbgen.RuleRunTimedParams{RuleID: ruleID, CardIDs: ids})
		if err := postgres.Run(ctx, db, byRules(boardID), run); err != nil {
			return false, err
		}
	}
	return len(waiting) == cardsInTurn, nil
}
