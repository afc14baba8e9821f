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
	board   int64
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
			m.boards = append(m.boards, ownedCards{b.id, b.columns, b.cards[i*len(b.cards)/moveClients : (i+1)*len(b.cards)/moveClients]})
		}
		group[i] = m
	}
	return group, nil
}

// only returns the movers, kept to one of their boards and, unless cards is 0, to their first cards there.
func (group movers) only(board, cards int) movers {
	kept := make(movers, len(group))
	for i, m := range group {
		own := m.boards[board]
		if cards > 0 {
			own.cards = own.cards[:cards]
		}
		kept[i] = &mover{client: m.client, random: rand.New(rand.NewPCG(2, uint64(i))), boards: []ownedCards{own}}
	}
	return kept
}

func (group movers) moveFor(period time.Duration) probe {
	return repeat(group, period, (*mover).moveOne)
}

// repeat is a probe of requests a second. Each client sends its next when the last is answered.
func repeat[Client any](group []Client, period time.Duration, request func(Client) error) probe {
	return func() (float64, error) {
		var answered atomic.Int64
		var running sync.WaitGroup
		failures := make([]error, len(group))
		began := time.Now()
		for i, c := range group {
			running.Go(func() {
				for failures[i] == nil && time.Since(began) < period {
					failures[i] = request(c)
					answered.Add(1)
				}
			})
		}
		running.Wait()
		return float64(answered.Load()) / time.Since(began).Seconds(), errors.Join(failures...)
	}
}

func (m *mover) pickCard() (ownedCards, *card) {
	own := m.boards[m.random.IntN(len(m.boards))]
	return own, &own.cards[m.random.IntN(len(own.cards))]
}

func (m *mover) moveOne() error {
	own, moved := m.pickMove()
	var anchor int64
	if m.random.IntN(10) > 0 {
		anchor = own.neighbour(*moved, m.random.IntN(len(own.cards)))
	}
	_, err := m.client.move(moved.ID, moved.ColumnID, anchor)
	return err
}

// pickMove is pickCard, with the card already given its new column.
func (m *mover) pickMove() (ownedCards, *card) {
	own, moved := m.pickCard()
	moved.ColumnID = own.columns[m.random.IntN(len(own.columns))]
	return own, moved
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
