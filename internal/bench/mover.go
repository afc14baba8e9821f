package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"
)

// A mover is a client with some cards of its own on each board. Nobody else moves those, so it
// knows where they are, and an anchor chosen among them is never stale.
type mover struct {
	client *client
	random *rand.Rand
	boards []ownedCards
}

// ownedCards is one mover's cards on one board.
type ownedCards struct {
	columns []int64
	cards   []card
}

type movers []*mover

// startMovers seeds boards and divides their cards among clients, who are spread over new instances.
func (env *environment) startMovers(ctx context.Context, sizes []int, instances int) (movers, error) {
	boards, err := env.seedBoards(ctx, sizes...)
	if err != nil {
		return nil, err
	}
	servers := make([]server, instances)
	for i := range servers {
		if servers[i], err = env.serve(ctx); err != nil {
			return nil, err
		}
	}
	group := make(movers, moveClients)
	for i := range group {
		m := &mover{random: rand.New(rand.NewPCG(1, uint64(i)))}
		if m.client, err = env.connect(ctx, servers[i%instances], env.team[i%teamSize]); err != nil {
			return nil, err
		}
		for _, b := range boards {
			m.boards = append(m.boards, ownedCards{b.columns, b.cards[i*len(b.cards)/moveClients : (i+1)*len(b.cards)/moveClients]})
		}
		group[i] = m
	}
	return group, nil
}

// moveFor is a probe of moves a second. Each client sends its next move when the last is answered.
func (group movers) moveFor(period time.Duration) probe {
	return func() (float64, error) {
		var moves atomic.Int64
		var running sync.WaitGroup
		failures := make([]error, len(group))
		began := time.Now()
		for i, m := range group {
			running.Go(func() {
				for failures[i] == nil && time.Since(began) < period {
					failures[i] = m.moveOne()
					moves.Add(1)
				}
			})
		}
		running.Wait()
		return float64(moves.Load()) / time.Since(began).Seconds(), errors.Join(failures...)
	}
}

func (m *mover) moveOne() error {
	own := m.boards[m.random.IntN(len(m.boards))]
	moved := &own.cards[m.random.IntN(len(own.cards))]
	moved.ColumnID = own.columns[m.random.IntN(len(own.columns))]

	var anchor int64
	if m.random.IntN(10) > 0 {
		anchor = own.neighbour(*moved, m.random.IntN(len(own.cards)))
	}
	_, err := m.client.move(moved.ID, moved.ColumnID, anchor)
	return err
}

// neighbour searches the mover's cards, from a given index, for another card in the same column.
func (own ownedCards) neighbour(of card, from int) int64 {
	for i := range own.cards {
		if c := own.cards[(from+i)%len(own.cards)]; c.ColumnID == of.ColumnID && c.ID != of.ID {
			return c.ID
		}
	}
	return 0
}

// checkPlacements fails unless every card is stored where its last move put it.
func (group movers) checkPlacements(ctx context.Context, env *environment) error {
	var cards, columns []int64
	for _, m := range group {
		for _, own := range m.boards {
			for _, c := range own.cards {
				cards, columns = append(cards, c.ID), append(columns, c.ColumnID)
			}
		}
	}
	misplaced, err := list[int64](ctx, env, `
		SELECT card_id FROM unnest($1::bigint[], $2::bigint[]) AS sent (card_id, column_id)
		WHERE NOT EXISTS (SELECT FROM memberships m WHERE m.card_id = sent.card_id AND m.column_id = sent.column_id AND m.left_at IS NULL)`,
		cards, columns)
	if len(misplaced) > 0 {
		return fmt.Errorf("%d cards are not where they were moved to, such as card %d", len(misplaced), misplaced[0])
	}
	return err
}
