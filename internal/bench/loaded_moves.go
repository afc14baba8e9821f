package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
)

// measureLoadedMoves gives the rate of moves on one board under a load, as a share of its rate just before.
func measureLoadedMoves(ctx context.Context, env *environment) ([]measure, error) {
	period := time.Duration(env.size(3, 1)) * time.Second
	var measures []measure
	for _, load := range []struct {
		name   string
		warmUp int // periods
		start  func(context.Context, *environment, movers) (stop func() error, err error)
	}{
		{"moves with a webhook", 1, addWebhook},
		{"moves after 50 s beside an open transaction", env.size(17, 1), openTransaction},
	} {
		group, err := env.startMovers(ctx, []int{cardsPerBoard}, 1)
		if err != nil {
			return measures, err
		}
		plain, err := medians(1, env.size(3, 1), group.moveFor(period))
		if err != nil {
			return measures, err
		}
		stop, err := load.start(ctx, env, group)
		if err != nil {
			return measures, err
		}
		loaded, err := medians(load.warmUp, env.size(3, 1), group.moveFor(period))
		if err = errors.Join(err, stop(), group.checkPlacements(ctx, env)); err != nil {
			return measures, err
		}
		measures = append(measures, measure{name: load.name, value: loaded[0], unit: "a second", against: "plain moves", reference: plain[0]})
		env.cleanUp()
	}
	return measures, nil
}

// addWebhook adds one to the newest board, with a receiver that answers at once.
func addWebhook(ctx context.Context, env *environment, group movers) (stop func() error, err error) {
	var received atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { received.Add(1) }))
	env.atCleanUp(receiver.Close)
	boards, err := list[int64](ctx, env, "SELECT max(id) FROM boards")
	if err != nil {
		return nil, err
	}
	owner := group[0].client
	var hook struct{ ID int64 }
	_, err = owner.call(http.MethodPost, fmt.Sprintf("/boards/%d/webhooks", boards[0]), api.JSON(map[string]string{"url": receiver.URL}), &hook)
	return func() error {
		if received.Load() == 0 {
			return errors.New("the webhook's receiver heard nothing")
		}
		_, err := owner.call(http.MethodDelete, fmt.Sprint("/webhooks/", hook.ID), nil, nil)
		return err
	}, err
}

// openTransaction holds a snapshot, as a BI tool can, so that no dead row is removed.
func openTransaction(ctx context.Context, env *environment, _ movers) (stop func() error, err error) {
	conn, err := pgx.Connect(ctx, env.url)
	if err != nil {
		return nil, err
	}
	env.atCleanUp(func() { _ = conn.Close(ctx) })
	_, err = conn.Exec(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM analytics.boards")
	return func() error { return conn.Close(ctx) }, err
}
