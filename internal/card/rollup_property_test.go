package card_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func TestRandomConcurrentTreeChangesMatchARecount(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run("seed "+strconv.FormatUint(seed, 10), func(t *testing.T) {
			const writers, changesEach = 6, 60
			app, owner, first := testkit.StartWithBoard(t)
			f := &forest{boards: []testkit.Board{first, owner.NewBoard("Second"), owner.NewBoard("Third")}}
			f.cards = append(owner.NewCards(first.Todo, "wide"), addChildren(owner, f.boards[1].Todo, 1, 10)...)
			clients := []*testkit.Client{owner, owner.On(app.Sibling())}

			outcomes := testkit.Tally(slices.Concat(testkit.Concurrently(writers, func(w int) (outcomes []string) {
				random := rand.New(rand.NewPCG(seed, uint64(w)))
				for range changesEach {
					outcomes = append(outcomes, f.changeSomething(random, clients[w%2]))
				}
				return outcomes
			})...))

			for outcome := range outcomes {
				if !slices.Contains([]string{"", "cycle", "too_deep", "archived", "not_archived", "not_found", "invalid"}, outcome) {
					t.Errorf("requests failed with %s", outcome)
				}
			}
			if outcomes[""] < writers*changesEach/2 {
				t.Errorf("too few changes were made: %v", outcomes)
			}
			newRecount(t, owner, f).check()
		})
	}
}

type forest struct {
	boards []testkit.Board

	mu    sync.Mutex
	cards []int64
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// changeSomething returns the code of the refusal, or "".
func (f *forest) changeSomething(random *rand.Rand, c *testkit.Client) string {
	f.mu.Lock()
	id, parent := pick(random, f.cards...), pick(random, pick(random, f.cards...), pick(random, f.cards...), f.cards[0])
	f.mu.Unlock()
	board := pick(random, f.boards...)
	column := pick(random, board.Todo, board.Doing, board.Done, board.Done)
	type request struct {
		route string
		body  any
	}
	create := request{fmt.Sprintf("POST /columns/%d/cards", column), JSON{"title": "new", "parent_id": parent}}
	move := request{fmt.Sprintf("POST /cards/%d/move", id), JSON{"column_id": column}}
	edit := func(patch JSON) request { return request{fmt.Sprintf("PATCH /cards/%d", id), patch} }

	r := pick(random, create, create, create, move, move, move,
		edit(JSON{"parent_id": parent}), edit(JSON{"parent_id": pick[any](random, parent, nil)}),
		edit(JSON{"share": random.IntN(101)}), edit(JSON{"share": pick[any](random, 0, 5, 100, nil)}),
		edit(JSON{"estimate": pick[any](random, 0, 0.5, 3, 8, nil)}), edit(JSON{"estimate": 2}),
		request{fmt.Sprintf("POST /cards/%d/%s", id, pick(random, "archive", "restore")), nil},
		request{fmt.Sprintf("DELETE /cards/%d", id), nil},
		request{fmt.Sprintf("PATCH /boards/%d", board.ID), JSON{"rollup": pick(random, "shares", "count", "estimate")}},
		request{fmt.Sprintf("PATCH /columns/%d", board.Doing), JSON{"kind": pick(random, "doing", "dropped", "done"), "progress": pick[any](random, 50, 99, nil)}},
	)
	var reply struct {
		ID   int64  `json:"id"`
		Code string `json:"code"`
	}
	if body := c.Do(r.route, r.body).Body; len(body) > 0 {
		testkit.Check(c.T, json.Unmarshal(body, &reply))
	}
	if r.route == create.route && reply.Code == "" {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.cards = append(f.cards, reply.ID)
	}
	return reply.Code
}

// A recount works every figure out again from the leaves, in exact fractions.
type recount struct {
	t        *testing.T
	cards    map[int64]card.LocatedCard
	children map[int64][]card.LocatedCard
	rules    map[int64]string
	columns  map[int64]api.Column
}

type figures struct {
	Progress, Children, Total, Done int32
	Estimates                       float64
}

func newRecount(t *testing.T, c *testkit.Client, f *forest) recount {
	t.Helper()
	r := recount{t, map[int64]card.LocatedCard{}, map[int64][]card.LocatedCard{}, map[int64]string{}, map[int64]api.Column{}}
	for _, b := range f.boards {
		board := c.View(b.ID, "").Board
		r.rules[b.ID] = board.Rollup
		for _, column := range board.Columns {
			r.columns[column.ID] = column
		}
	}
	for _, id := range f.cards {
		for _, found := range testkit.Call[card.SearchResults](c, fmt.Sprintf("GET /cards?ids=%d", id), nil).Cards {
			r.cards[id] = found
			if found.ParentID != nil {
				r.children[*found.ParentID] = append(r.children[*found.ParentID], found)
			}
		}
	}
	return r
}

func (r recount) check() {
	for id, c := range r.cards {
		levels := 1
		for above := c; above.ParentID != nil; above = r.cards[*above.ParentID] {
			if levels++; levels > 8 {
				r.t.Fatalf("card %d is too deep, or under a cycle", id)
			}
		}
	}
	for id, c := range r.cards {
		stored := figures{c.Progress, c.ChildCount, c.ChildrenTotal, c.ChildrenDone, c.EstimateTotal}
		testkit.Equal(r.t, fmt.Sprintf("figures of card %d", id), stored, r.figuresOf(c))
	}
}

func (r recount) figuresOf(c card.LocatedCard) figures {
	family := r.children[c.ID]
	result := figures{Progress: int32(r.columns[c.ColumnID].Progress), Children: int32(len(family))}
	evenShare := r.evenShare(family)
	var weights, weighted, plain big.Rat

	for _, child := range family {
		own := r.figuresOf(child)
		if child.ColumnKind == "dropped" || child.ArchivedAt != nil && child.ColumnKind != "done" && own.Progress < 100 {
			continue
		}
		size := own.Estimates
		if child.Estimate != nil {
			size = *child.Estimate
		}
		weight := map[string]*big.Rat{"count": big.NewRat(1, 1), "estimate": new(big.Rat).SetFloat64(size), "shares": evenShare}[r.rules[c.BoardID]]
		if r.rules[c.BoardID] == "shares" && child.Share != nil {
			weight = big.NewRat(int64(*child.Share), 1)
		}
		progress := big.NewRat(int64(own.Progress), 1)
		weights.Add(&weights, weight)
		weighted.Add(&weighted, new(big.Rat).Mul(weight, progress))
		plain.Add(&plain, progress)
		result.Total++
		result.Done += own.Progress / 100
		result.Estimates += size
	}
	if result.Total == 0 {
		return result
	}

	if weights.Sign() == 0 {
		weighted.Set(&plain)
		weights.SetInt64(int64(result.Total))
	}
	average := new(big.Rat).Quo(&weighted, &weights)
	result.Progress = int32(new(big.Int).Quo(average.Num(), average.Denom()).Int64())
	if result.Done < result.Total {
		result.Progress = min(result.Progress, 99)
	}
	return result
}

// evenShare also checks that the family's shares total 100.
func (r recount) evenShare(family []card.LocatedCard) *big.Rat {
	left, evens := int64(100), int64(0)
	for _, child := range family {
		if child.Share == nil {
			evens++
		} else {
			left -= int64(*child.Share)
		}
	}
	if len(family) > 0 && (left < 0 || evens == 0 && left != 0 || evens > 0 && len(family) <= 10) {
		r.t.Errorf("the %d children of card %d leave %d to %d even shares", len(family), *family[0].ParentID, left, evens)
	}
	return big.NewRat(left, max(evens, 1))
}
