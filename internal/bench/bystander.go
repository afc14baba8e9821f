package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// A heavyAction is one user's attempt to take the whole server.
type heavyAction struct {
	name string
	run  func(context.Context, *actionEnv) error
	// also is what else the bystander must be able to do meanwhile, as a route with %d for their board.
	also string
}

// An actionEnv is what a heavy action works with. It acts as the boards' owner.
type actionEnv struct {
	*environment

	instance server
	boards   []*board // large
}

func measureBystander(ctx context.Context, env *environment) ([]measure, error) {
	large := env.size(100_000, 1000)
	boards, err := env.seedBoards(ctx, large, large, large, large)
	if err != nil {
		return nil, err
	}
	if err := env.addHistory(ctx, boards[0], 9); err != nil {
		return nil, err
	}
	return env.measureDuring(ctx, boards, []heavyAction{
		{name: "a viewer's 48 stale saves", run: staleSaves("viewer", 48, http.StatusForbidden)},
		{name: "an owner's 32 stale saves", run: staleSaves("owner", 32, http.StatusConflict)},
		{name: "50 short searches a second", run: shortSearches},
		{name: "200 filtered opens", run: atOnce(200, "GET /boards/%d/view?q=in")},
		{name: "6 Flow requests", run: atOnce(6, "GET /boards/%d/flow"), also: "/boards/%d/flow"},
		{name: "2 slow exports", run: slowExports, also: "/boards/%d/export"},
		{name: "64 stalled uploads", run: stalledUploads},
		{name: "an open transaction", run: movesBesideOpenTransaction},
		{name: "archiving a column's cards", run: archiveColumnAndUndo},
		{name: "deleting behind a slow webhook", run: deleteBehindSlowWebhook},
		{name: "deleting 4 boards", run: deleteBoards},
	})
}

// measureDuring times another user's requests during each action. It runs
// each action on an instance of its own, since a process's peak memory cannot be reset.
func (env *environment) measureDuring(ctx context.Context, boards []*board, actions []heavyAction) (measures []measure, err error) {
	if runtime.GOOS != "linux" {
		log.Print("bystanders are measured only on Linux")
		return nil, nil
	}
	own, err := env.seedBoard(ctx, 100)
	if err != nil {
		return nil, err
	}
	for _, action := range actions {
		more, failure := env.measureDuringOne(ctx, boards, own, action)
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", action.name, failure))
		}
		measures = append(measures, more...)
	}
	return measures, err
}

func (env *environment) measureDuringOne(ctx context.Context, boards []*board, own *board, action heavyAction) ([]measure, error) {
	defer env.cleanUp()
	instance, err := env.serve(ctx)
	if err != nil {
		return nil, err
	}
	bystander, err := env.connect(ctx, instance, env.team[1])
	if err != nil {
		return nil, err
	}
	fetch := func(route string) probe {
		return func() (float64, error) {
			took, err := bystander.call(http.MethodGet, fmt.Sprintf(route, own.id), nil, nil)
			return milliseconds(took), err
		}
	}
	probes := []probe{moveBackAndForth(bystander, own, &own.cards[0]), fetch("/boards/%d/view")}
	if action.also != "" {
		probes = append(probes, fetch(action.also))
	}
	if _, err := medians(0, 10, probes...); err != nil { // warms up the connections
		return nil, err
	}

	samples := make([][]float64, len(probes))
	finished := make(chan error, 1)
	work, ctx := errgroup.WithContext(ctx)
	work.Go(func() error {
		defer close(finished)
		return action.run(ctx, &actionEnv{env, instance, boards})
	})
	work.Go(func() error {
		_, err := repeatUntil(finished, func() (_ float64, err error) {
			for i := 0; i < len(probes) && err == nil; i++ {
				var sample float64
				sample, err = probes[i]() // which fails if it is refused
				samples[i] = append(samples[i], sample)
			}
			return 0, err
		})
		return err
	})
	if err := work.Wait(); err != nil {
		return nil, err
	}
	peak, err := instance.memory("VmHWM")
	return []measure{
		{name: sprintf("%s: p99 of %d moves", action.name, len(samples[0])), value: percentile(samples[0], 99), unit: "ms", target: under(250)},
		{name: "  p99 of opening a board", value: percentile(samples[1], 99), unit: "ms", target: under(250)},
		{name: "  peak memory", value: peak * 1024 / 1e6, unit: "MB", target: under(500)},
	}, err
}

// flood sends a request count times, each on a connection of its own, a gap apart. The flooder may be told to wait.
func (t *actionEnv) flood(ctx context.Context, as user, count int, gap time.Duration, route, body string, success int) error {
	var senders errgroup.Group
	for range count {
		sender, err := t.connect(ctx, t.instance, as)
		if err != nil {
			return errors.Join(err, senders.Wait())
		}
		senders.Go(func() error {
			response, err := sender.send(apiRoute(route), body)
			if err == nil && !slices.Contains([]int{success, http.StatusTooManyRequests, http.StatusServiceUnavailable}, response.StatusCode) {
				err = fmt.Errorf("%s answered %s", route, response.Status)
			}
			return err
		})
		time.Sleep(gap)
	}
	return senders.Wait()
}

// addHistory gives each card some earlier visits.
func (env *environment) addHistory(ctx context.Context, b *board, visits int) error {
	_, err := env.db.Exec(ctx, `
		INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, left_at, command, updated_at)
		SELECT board_id, ($2::bigint[])[1 + n % 4], card_id, position, entered_at - n * interval '1 hour',
		       entered_at - (n - 1) * interval '1 hour', 0, updated_at
		FROM memberships, generate_series(1, $3) AS n WHERE board_id = $1`, b.id, b.columns, visits)
	return errors.Join(err, env.analyze(ctx))
}
