package main

import (
	"context"
	"slices"
	"time"
)

const (
	moveClients   = 32
	cardsPerBoard = 1000
)

func measureMoves(ctx context.Context, env *environment) ([]measure, error) {
	period := env.ratePeriod()
	pgbench, notifying, err := env.pgbench(ctx, moveClients, period)
	if err != nil {
		return nil, err
	}
	compareRate := func(name string, boards, cards, instances int, goal target) (measure, error) {
		defer env.cleanUp()
		group, err := env.startMovers(ctx, slices.Repeat([]int{cards}, boards), instances)
		if err != nil {
			return measure{}, err
		}
		rates, err := medians(env.size(1, 0), env.size(3, 1), group.moveFor(period), pgbench)
		if err != nil {
			return measure{}, err
		}
		return measure{
			name: name, value: rates[0], unit: "a second", against: "pgbench", reference: rates[1], percent: true, target: goal,
		}, group.checkPlacements(ctx, env)
	}

	one, err := compareRate("moves on 1 board", 1, cardsPerBoard, 1, atLeast(0.50))
	if err != nil {
		return nil, err
	}
	measures := []measure{one}

	before, err := env.countWrites(ctx)
	if err != nil {
		return measures, err
	}
	const boards = 50
	many, err := compareRate(sprintf("moves on %d boards, 2 instances", boards), boards, env.size(cardsPerBoard, 160), 2, stretch(atLeast(0.15)))
	if err != nil {
		return measures, err
	}
	after, err := env.countWrites(ctx)
	if err != nil {
		return measures, err
	}
	retried := after.rolledBack - before.rolledBack
	committed := after.committed - before.committed - boards // seeding a board is its first revision
	measures = append(measures, many, measure{
		name: "retried there", value: retried, unit: "transactions",
		against: "all tried", reference: retried + committed, percent: true, target: stretch(under(0.05)),
	})

	rates, err := medians(0, env.size(3, 1), notifying, pgbench)
	if err != nil {
		return measures, err
	}
	return append(measures, measure{
		name: "pgbench's commits when each notifies", value: rates[0], unit: "a second", against: "pgbench", reference: rates[1], percent: true,
	}), nil
}

type writeCounts struct{ committed, rolledBack float64 }

// countWrites needs the instances stopped, since a backend may keep its statistics to
// itself until it exits. Commits are counted in revisions, because PostgreSQL's own count
// takes in every read, and would make the share of retries look small.
func (env *environment) countWrites(ctx context.Context) (counts writeCounts, err error) {
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	for busy := true; busy; time.Sleep(20 * time.Millisecond) {
		err := env.db.QueryRow(ctx, `
			SELECT count(*) > 1 FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'`).Scan(&busy)
		if err != nil {
			return counts, err
		}
	}
	err = env.db.QueryRow(ctx, `
		SELECT (SELECT sum(rev) FROM boards)::float8, xact_rollback::float8
		FROM pg_stat_database WHERE datname = current_database()`).Scan(&counts.committed, &counts.rolledBack)
	return counts, err
}
