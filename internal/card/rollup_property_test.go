package card_test

import (
	"encoding/json"
	"fmt"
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
			testkit.Equal(t, "wrong figures", f.recount(owner), nil)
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

func (f *forest) recount(c *testkit.Client) []string {
	var cards []api.Card
	for _, id := range f.cards {
		for _, found := range testkit.Call[card.SearchResults](c, fmt.Sprintf("GET /cards?ids=%d", id), nil).Cards {
			cards = append(cards, found.Card)
		}
	}
	return testkit.RecountTrees(api.Map(f.boards, func(b testkit.Board) api.Board { return c.View(b.ID, "").Board }), cards)
}
