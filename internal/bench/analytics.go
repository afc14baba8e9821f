package main

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

//go:embed analytics.sql
var analyticsSQL string

const (
	cardsWithHistory = 1000
	visitsPerCard    = 5
	// Cycle times are 3, 5 and so on to 21 days, each as often as the others.
	seededP85Days = 19
)

// measureAnalytics compares two databases, so that their samples can be taken in turn.
func measureAnalytics(ctx context.Context, crowded *environment) ([]measure, error) {
	alone, err := crowded.cluster.environment(ctx, "analytics_alone")
	if err != nil {
		return nil, err
	}
	defer alone.cleanUp()
	reference, err := summaryProbe(ctx, alone, 1)
	if err != nil {
		return nil, err
	}
	boards := crowded.size(200, 10)
	among, err := summaryProbe(ctx, crowded, boards)
	if err != nil {
		return nil, err
	}
	return crowded.compare(
		trial{name: sprintf("its %d alone", cardsWithHistory*visitsPerCard), probe: reference},
		trial{name: sprintf("a board's cycle_time_summary among %d memberships", boards*cardsWithHistory*visitsPerCard), probe: among, target: atMost(2)},
	)
}

// summaryProbe seeds equal boards, and reads the first one's summary as an analyst who may see them all.
func summaryProbe(ctx context.Context, env *environment, boards int) (probe, error) {
	if _, err := env.db.Exec(ctx, analyticsSQL); err != nil {
		return nil, err
	}
	ids, err := list[int64](ctx, env, "SELECT create_board($1, 'Board ' || n) FROM generate_series(1, $2::integer) AS n", env.team[0].id, boards)
	if err != nil {
		return nil, err
	}
	if _, err := env.db.Exec(ctx, "SELECT pg_temp.seed_histories($1, $2)", ids, cardsWithHistory); err != nil {
		return nil, err
	}
	if err := env.analyze(ctx); err != nil {
		return nil, err
	}
	analyst, err := env.connectAnalyst(ctx, fmt.Sprint("analyst_", boards))
	if err != nil {
		return nil, err
	}

	// As typed into psql: planned each time.
	query := fmt.Sprint("SELECT cards, p85_days FROM analytics.cycle_time_summary WHERE board_id = ", ids[0])
	return func() (float64, error) {
		var cards, days int
		began := time.Now()
		err := analyst.QueryRow(ctx, query, pgx.QueryExecModeSimpleProtocol).Scan(&cards, &days)
		if err == nil && (cards != cardsWithHistory || days != seededP85Days) {
			err = fmt.Errorf("%d cards and %d days, want %d and %d", cards, days, cardsWithHistory, seededP85Days)
		}
		return milliseconds(time.Since(began)), err
	}, nil
}

func (env *environment) connectAnalyst(ctx context.Context, login string) (*pgx.Conn, error) {
	emails, err := list[string](ctx, env, "SELECT email FROM users WHERE id = $1", env.team[0].id)
	if err != nil {
		return nil, err
	}
	printed, err := output(command(ctx, env.url, env.binary, "analyst", "add", login, "--as", emails[0]))
	if err != nil {
		return nil, err
	}
	words := strings.Fields(string(printed))
	conn, err := pgx.Connect(ctx, words[len(words)-1])
	if err == nil {
		env.atCleanUp(func() { _ = conn.Close(ctx) })
	}
	return conn, err
}
