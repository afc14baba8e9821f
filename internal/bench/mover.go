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

// A mover is a client with a hand of cards on each board. Nobody else moves those, so it
// knows where they are, and an anchor from its hand is never stale.
type mover struct {
	client *client
	random *rand.Rand
	hands  []hand
}

type hand struct {
	columns []int64
	cards   []card
}

type movers []*mover

// gatherMovers seeds boards and deals their cards to clients, who are spread over new instances.
func (l *lab) gatherMovers(ctx context.Context, sizes []int, instances int) (movers, error) {
	boards, err := l.seedBoards(ctx, sizes...)
	if err != nil {
		return nil, err
	}
	servers := make([]server, instances)
	for i := range servers {
		if servers[i], err = l.serve(ctx); err != nil {
			return nil, err
		}
	}
	crowd := make(movers, moveClients)
	for i := range crowd {
		m := &mover{random: rand.New(rand.NewPCG(1, uint64(i)))}
		if m.client, err = l.connect(ctx, servers[i%instances], l.team[i%teamSize]); err != nil {
			return nil, err
		}
		for _, b := range boards {
			m.hands = append(m.hands, hand{b.columns, b.cards[i*len(b.cards)/moveClients : (i+1)*len(b.cards)/moveClients]})
		}
		crowd[i] = m
	}
	return crowd, nil
}

// moveFor is a probe of moves a second. Each client sends its next move when the last is answered.
func (crowd movers) moveFor(period time.Duration) probe {
	return func() (float64, error) {
		var moves atomic.Int64
		var running sync.WaitGroup
		failures := make([]error, len(crowd))
		began := time.Now()
		for i, m := range crowd {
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
	h := m.hands[m.random.IntN(len(m.hands))]
	moved := &h.cards[m.random.IntN(len(h.cards))]
	moved.ColumnID = h.columns[m.random.IntN(len(h.columns))]

	var anchor int64
	if m.random.IntN(10) > 0 {
		anchor = h.neighbour(*moved, m.random.IntN(len(h.cards)))
	}
	_, err := m.client.move(moved.ID, moved.ColumnID, anchor)
	return err
}

// neighbour looks round the hand, from a given place, for another card in the same column.
func (h hand) neighbour(of card, from int) int64 {
	for i := range h.cards {
		if c := h.cards[(from+i)%len(h.cards)]; c.ColumnID == of.ColumnID && c.ID != of.ID {
			return c.ID
		}
	}
	return 0
}

// checkPlacements fails unless every card is stored where its last move put it.
func (crowd movers) checkPlacements(ctx context.Context, l *lab) error {
	var cards, columns []int64
	for _, m := range crowd {
		for _, h := range m.hands {
			for _, c := range h.cards {
				cards, columns = append(cards, c.ID), append(columns, c.ColumnID)
			}
		}
	}
	misplaced, err := list[int64](ctx, l, `
		SELECT card_id FROM unnest($1::bigint[], $2::bigint[]) AS sent (card_id, column_id)
		WHERE NOT EXISTS (SELECT FROM memberships m WHERE m.card_id = sent.card_id AND m.column_id = sent.column_id AND m.left_at IS NULL)`,
		cards, columns)
	if len(misplaced) > 0 {
		return fmt.Errorf("%d cards are not where they were moved to, such as card %d", len(misplaced), misplaced[0])
	}
	return err
}
