package main

// These scenarios give the rate of moves under a load, as a share of the rate without it.

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
)

const plainMoves = "plain moves"

func measureRefusals(ctx context.Context, env *environment) ([]measure, error) {
	group, err := env.startMovers(ctx, []int{cardsPerBoard}, 1)
	if err != nil {
		return nil, err
	}
	own := group[0].boards[0]
	var full, occupant int64
	err = env.db.QueryRow(ctx, `
		INSERT INTO columns (board_id, name, kind, position, wip_limit, wip_mode) VALUES ($1, 'Full', 'doing', 6, 1, 'hard')
		RETURNING id`, own.board).Scan(&full)
	if err == nil {
		err = env.db.QueryRow(ctx, "SELECT create_card($1, $2, 'In the way')", env.team[0].id, full).Scan(&occupant)
	}
	if err != nil {
		return nil, err
	}

	oneInTen := func(column, anchor int64, reason string) probe {
		return repeat(group, env.ratePeriod(), func(m *mover) error {
			if m.random.IntN(10) > 0 {
				return m.moveOne()
			}
			_, moved := m.pickCard()
			_, err := m.client.move(moved.ID, column, anchor)
			if refusal, ok := errors.AsType[refusalError](err); ok && refusal.status == http.StatusConflict && strings.Contains(refusal.body, reason) {
				return nil
			}
			return errors.Join(fmt.Errorf("a move was not refused with %q", reason), err)
		})
	}
	measures, err := env.compareRates(trial{name: plainMoves, probe: group.moveFor(env.ratePeriod())},
		trial{"one in ten refused, for a stale anchor", oneInTen(own.columns[0], occupant, "not in that column"), atLeast(0.8)},
		trial{"one in ten refused, for a WIP limit", oneInTen(full, 0, "is full"), atLeast(0.8)},
	)
	return measures, errors.Join(err, group.checkPlacements(ctx, env))
}

func measureParentsElsewhere(ctx context.Context, env *environment) ([]measure, error) {
	group, err := env.startMovers(ctx, slices.Repeat([]int{cardsPerBoard}, 3), 1)
	if err != nil {
		return nil, err
	}
	children, parents := group[0].boards[1].board, group[0].boards[2].board
	_, err = env.db.Exec(ctx, `
		UPDATE cards c SET parent_id = (SELECT id FROM cards WHERE board_id = $2 AND number = 1 + c.number / 2 % 50)
		WHERE board_id = $1 AND number % 2 = 0`, children, parents)
	if err = errors.Join(err, env.analyze(ctx)); err != nil {
		return nil, err
	}
	measures, err := env.compareRates(trial{name: plainMoves, probe: group.only(0, 0).moveFor(env.ratePeriod())},
		trial{"half the cards have a parent on another board", group.only(1, 0).moveFor(env.ratePeriod()), atLeast(0.6)})
	if err != nil {
		return nil, err
	}
	wrong, err := list[int64](ctx, env, `
		SELECT card_id FROM rollups r WHERE done <> (SELECT count(*) FROM card_summaries WHERE parent_id = r.card_id AND column_kind = 'done')`)
	if len(wrong) > 0 {
		err = fmt.Errorf("%d parents miscount their finished children, such as card %d", len(wrong), wrong[0])
	}
	return measures, errors.Join(err, group.checkPlacements(ctx, env))
}

func measureWebhook(ctx context.Context, env *environment) ([]measure, error) {
	group, err := env.startMovers(ctx, []int{cardsPerBoard}, 1)
	if err != nil {
		return nil, err
	}
	plain, err := env.rateOf(group, 1)
	if err != nil {
		return nil, err
	}
	loaded, delivered, err := env.rateWithWebhooks(group, group[:1])
	return []measure{shareOfPlain("moves with a webhook", loaded, plain, 0.9), delivered}, errors.Join(err, group.checkPlacements(ctx, env))
}

func measureManyBoards(ctx context.Context, env *environment) ([]measure, error) {
	count := env.size(500, 50)
	boards, err := env.seedBoards(ctx, slices.Repeat([]int{50}, count)...)
	if err != nil {
		return nil, err
	}
	owners, err := env.addUsers(ctx, count)
	if err != nil {
		return nil, err
	}
	one, err := env.startMovers(ctx, []int{cardsPerBoard}, 1)
	if err != nil {
		return nil, err
	}
	plain, err := env.rateOf(one, 1)
	if err != nil {
		return nil, err
	}
	many := make(movers, count)
	for i, b := range boards {
		c, err := env.connect(ctx, one[0].client.server, owners[i])
		if err = errors.Join(err, env.addMembers(ctx, b, "owner", owners[i:i+1])); err != nil {
			return nil, err
		}
		many[i] = &mover{c, rand.New(rand.NewPCG(2, uint64(i))), []ownedCards{{b.id, b.columns, b.cards}}}
	}

	spread, err := env.rateOf(many, 1)
	if err != nil {
		return nil, err
	}
	loaded, delivered, err := env.rateWithWebhooks(many, many)
	return []measure{
		shareOfPlain(sprintf("%d boards with a writer each", count), spread, plain, 0.6),
		shareOfPlain("each with a webhook too", loaded, plain, 0.5), delivered,
	}, errors.Join(err, many.checkPlacements(ctx, env))
}

// measureBesideSnapshot holds a transaction open, as a BI tool can, so that no dead row is removed.
func measureBesideSnapshot(ctx context.Context, env *environment) ([]measure, error) {
	group, err := env.startMovers(ctx, []int{cardsPerBoard}, 1)
	if err != nil {
		return nil, err
	}
	plain, err := env.rateOf(group, 1)
	if err != nil {
		return nil, err
	}
	conn, err := pgx.Connect(ctx, env.url)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM analytics.boards"); err != nil {
		return nil, err
	}
	loaded, err := env.rateOf(group, env.size(17, 1))
	return []measure{shareOfPlain("moves after 50 s beside an open transaction", loaded, plain, 0.5)},
		errors.Join(err, group.checkPlacements(ctx, env))
}

func shareOfPlain(name string, rate, plain, least float64) measure {
	return measure{name: name, value: rate, unit: "a second", against: plainMoves, reference: plain, target: atLeast(least)}
}

// rateOf is for a load that outlasts its periods, and so cannot take turns with its reference.
func (env *environment) rateOf(group movers, warmUps int) (float64, error) {
	rates, err := medians(warmUps, env.size(3, 1), group.moveFor(env.ratePeriod()))
	if err != nil {
		return 0, err
	}
	return rates[0], nil
}

// rateWithWebhooks first has each of the owners add one to their board, with a receiver that answers at once.
func (env *environment) rateWithWebhooks(group, owners movers) (rate float64, delivered measure, err error) {
	var received atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { received.Add(1) }))
	defer receiver.Close()
	for _, owner := range owners {
		path := fmt.Sprintf("/boards/%d/webhooks", owner.boards[0].board)
		if _, err := owner.client.call(http.MethodPost, path, api.JSON(map[string]string{"url": receiver.URL}), nil); err != nil {
			return 0, delivered, err
		}
	}
	began := time.Now()
	rate, err = env.rateOf(group, 1)
	if err == nil && received.Load() == 0 {
		err = errors.New("the webhooks' receiver heard nothing")
	}
	return rate, measure{name: "deliveries meanwhile", value: float64(received.Load()) / time.Since(began).Seconds(), unit: "a second"}, err
}
