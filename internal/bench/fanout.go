package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
)

const changeInterval = 100 * time.Millisecond

// A fanoutRun is a board that is being changed, and the sockets that watch it.
type fanoutRun struct {
	sender   *client
	board    *board
	audience *audience
	frame    []byte // of the latest change
	changes  int
}

func measureFanout(ctx context.Context, env *environment) ([]measure, error) {
	boards, err := env.seedBoards(ctx, cardsPerBoard, cardsPerBoard)
	if err != nil {
		return nil, err
	}
	watched, unwatched := boards[0], boards[1]
	viewers, err := env.addUsers(ctx, env.size(1000, 100))
	if err != nil {
		return nil, err
	}
	if err := env.addMembers(ctx, watched, "viewer", viewers); err != nil {
		return nil, err
	}

	delay, err := env.measureDelay(ctx, watched, unwatched, viewers)
	if err != nil {
		return nil, err
	}
	env.cleanUp()
	queries, err := env.measureQueries(ctx, watched, viewers)
	if err != nil {
		return []measure{delay}, err
	}
	return []measure{delay, queries}, nil
}

func (env *environment) measureDelay(ctx context.Context, watched, unwatched *board, viewers []user) (measure, error) {
	s, other, err := env.startFanout(ctx, watched, env.url, len(viewers))
	if err != nil {
		return measure{}, err
	}
	if err := env.watch(ctx, s.audience, other, watched, viewers); err != nil {
		return measure{}, err
	}
	bare, bareAudience, err := env.startBareAudience(ctx, len(viewers))
	if err != nil {
		return measure{}, err
	}

	broadcast := func() ([]float64, error) {
		sent := time.Now()
		if _, err := bare.call(http.MethodPost, "/broadcast", s.frame, nil); err != nil {
			return nil, err
		}
		_, delays, err := bareAudience.await(sent)
		return delays, err
	}
	moveAlone := moveBackAndForth(s.sender, unwatched, &unwatched.cards[0])
	move := func() ([]float64, error) {
		took, err := moveAlone()
		return []float64{took}, err
	}
	changes := env.size(30, 5)
	times, err := medians(1, env.size(5, 1), paced(changes, 99, s.change), paced(changes, 99, broadcast), paced(changes/5, 50, move))
	if err != nil {
		return measure{}, err
	}
	return measure{
		name: sprintf("move to frame at %d subscribers, p99", len(viewers)), value: times[0], unit: "ms",
		against: sprintf("bare loop %.1f + move %.1f", times[1], times[2]), reference: times[1] + times[2], target: stretch(atMost(1.5)),
	}, nil
}

// measureQueries has an instance of its own, since counting its queries delays them.
func (env *environment) measureQueries(ctx context.Context, b *board, viewers []user) (measure, error) {
	counter, err := env.countQueries(ctx)
	if err != nil {
		return measure{}, err
	}
	s, other, err := env.startFanout(ctx, b, counter.url, len(viewers))
	if err != nil {
		return measure{}, err
	}
	queriesForChange := func() ([]float64, error) {
		before := counter.queries.Load()
		_, err := s.change()
		return []float64{float64(counter.queries.Load() - before)}, err
	}

	var queries []float64
	for _, joining := range [][]user{viewers[:1], viewers[1:]} {
		if err := env.watch(ctx, s.audience, other, b, joining); err != nil {
			return measure{}, err
		}
		median, err := paced(env.size(21, 9), 50, queriesForChange)()
		if err != nil {
			return measure{}, err
		}
		queries = append(queries, median)
	}
	return measure{
		name: sprintf("queries a change at %d subscribers", len(viewers)), value: queries[1], unit: "queries",
		against: "1 subscriber", reference: queries[0], target: stretch(atMost(1)),
	}, nil
}

// startFanout starts one instance to take the moves and another, on databaseURL, for the audience.
func (env *environment) startFanout(ctx context.Context, b *board, databaseURL string, sockets int) (*fanoutRun, server, error) {
	sender, err := env.serveOwner(ctx)
	if err != nil {
		return nil, server{}, err
	}
	other, err := env.serveOn(ctx, databaseURL)
	return &fanoutRun{sender: sender, board: b, audience: newAudience(sockets)}, other, err
}

// change moves a card, and returns how long its delta took to reach each socket.
func (s *fanoutRun) change() (delays []float64, err error) {
	moved := &s.board.cards[s.changes%len(s.board.cards)]
	s.changes++
	sent := time.Now()
	if _, err := moveBackAndForth(s.sender, s.board, moved)(); err != nil {
		return nil, err
	}
	if s.frame, delays, err = s.audience.await(sent); err != nil {
		return nil, err
	}
	var delta page
	if json.Unmarshal(s.frame, &delta) != nil || !hasType(s.frame, "changed") || !slices.Equal(delta.Cards, []card{*moved}) {
		return nil, fmt.Errorf("the frame for %+v was %s", *moved, s.frame)
	}
	return delays, nil
}

// paced is a probe that acts so many times, ten times a second, and gives a percentile of all the samples.
func paced(times int, p float64, act func() ([]float64, error)) probe {
	return func() (float64, error) {
		tick := time.Tick(changeInterval)
		var all []float64
		for range times {
			<-tick
			samples, err := act()
			if err != nil {
				return 0, err
			}
			all = append(all, samples...)
		}
		return percentile(all, p), nil
	}
}
