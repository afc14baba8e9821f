package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"time"
)

//go:embed flow.sql
var flowSQL string

const (
	day         = 24 * time.Hour
	historyDays = 5 * 365
	recentDays  = 90
	// Cycle times are 3, 5 and 7 days, each as often as the others.
	flowP85Days = 7
)

// measureFlow compares two databases, so that the short history has short indexes too.
func measureFlow(ctx context.Context, long *environment) ([]measure, error) {
	short, err := long.cluster.environment(ctx, "flow_recent")
	if err != nil {
		return nil, err
	}
	defer short.cleanUp()
	cardsPerDay, end := long.size(110, 5), time.Now()
	if err := errors.Join(seedFlow(ctx, long, historyDays, cardsPerDay, end), seedFlow(ctx, short, recentDays, cardsPerDay, end)); err != nil {
		return nil, err
	}
	then := end.Add(-recentDays / 2 * day).Truncate(time.Second)
	trials, err := flowTrials(ctx, long, then)
	if err != nil {
		return nil, err
	}
	references, err := flowTrials(ctx, short, then)
	if err != nil {
		return nil, err
	}
	var measures []measure
	for i, t := range trials {
		t.name, t.target = sprintf("%s, five years and %d cards", t.name, historyDays*cardsPerDay), atMost(3)
		compared, err := long.compare(trial{name: "only those 90 days", probe: references[i].probe}, t)
		if err != nil {
			return measures, err
		}
		measures = append(measures, compared...)
	}
	return measures, nil
}

func seedFlow(ctx context.Context, env *environment, days, cardsPerDay int, end time.Time) error {
	if _, err := env.db.Exec(ctx, flowSQL); err != nil {
		return err
	}
	_, err := env.db.Exec(ctx, "SELECT pg_temp.seed_flow($1, $2, $3, $4)", env.team[0].id, days*cardsPerDay, day/time.Duration(cardsPerDay), end)
	if err != nil {
		return fmt.Errorf("seed a board: %w", err)
	}
	return env.analyze(ctx)
}

// flowTrials ask about the database's one board, and check the replies against a plain count of its memberships.
func flowTrials(ctx context.Context, env *environment, then time.Time) ([]trial, error) {
	var id, finished, inColumns int64
	err := env.db.QueryRow(ctx, `
		SELECT min(c.board_id), count(*) FILTER (WHERE kind = 'done'), count(*) FILTER (WHERE tstzrange(entered_at, left_at) @> $1::timestamptz)
		FROM memberships m JOIN columns c ON c.id = m.column_id`, then).Scan(&id, &finished, &inColumns)
	if err != nil {
		return nil, err
	}
	owner, err := env.serveOwner(ctx)
	if err != nil {
		return nil, err
	}

	path := fmt.Sprintf("/boards/%d/", id)
	return []trial{
		{name: "Flow for 90 days", probe: get(owner, path+"flow", func(flow flowReply) error {
			return expectCount("cards done", flow.BurnUp.Done[len(flow.BurnUp.Done)-1], finished)
		})},
		{name: "old-cards", probe: get(owner, path+"old-cards", func(old oldCardsReply) error { return expectCount("days", old.P85Days, flowP85Days) })},
		{name: "a step of Replay", probe: get(owner, path+"replay?at="+then.UTC().Format(time.RFC3339), func(replay replayReply) error {
			var cards int64
			for _, column := range replay.Columns {
				cards += column.Count
			}
			return expectCount("cards", cards, inColumns)
		})},
	}, nil
}

type flowReply struct {
	BurnUp struct {
		Done []int64 `json:"done"`
	} `json:"burn_up"`
}

type oldCardsReply struct {
	P85Days int64 `json:"p85_days"`
}

type replayReply struct {
	Columns []struct {
		Count int64 `json:"count"`
	} `json:"columns"`
}

func expectCount(what string, got, want int64) error {
	if got != want {
		return fmt.Errorf("%d %s, want %d", got, what, want)
	}
	return nil
}
