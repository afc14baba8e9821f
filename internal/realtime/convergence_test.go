package realtime_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

// A screen keeps a board current from frames alone, as docs/socket.md tells clients to.
type screen struct {
	socket  *testkit.Socket
	boardID int64
	rev     int64
	cards   map[int64]api.Card
	counts  map[string]int64
}

func openScreen(c *testkit.Client, boardID int64) *screen {
	s := &screen{boardID: boardID, cards: map[int64]api.Card{}}
	s.socket, s.rev = c.Watch(boardID)
	for _, column := range c.View(boardID, "").Columns {
		for _, card := range column.Cards {
			s.cards[card.ID] = card
		}
	}
	return s
}

func (s *screen) followUntil(t *testing.T, rev int64) {
	t.Helper()
	for s.rev < rev {
		frame := s.socket.Expect("changed")
		testkit.Equal(t, "what the frame builds on", frame.From, s.rev)
		s.rev, s.counts = frame.Rev, frame.Counts
		for _, id := range frame.CardIDs {
			delete(s.cards, id)
		}
		for _, card := range frame.Cards {
			s.cards[card.ID] = card
		}
	}
}

func (s *screen) placements() []string {
	cards := slices.SortedFunc(maps.Values(s.cards), func(a, b api.Card) int {
		return cmp.Or(cmp.Compare(a.ColumnID, b.ColumnID), cmp.Compare(a.Position, b.Position), cmp.Compare(a.ID, b.ID))
	})
	return api.Map(cards, func(c api.Card) string { return fmt.Sprintf("%d %d %d", c.ColumnID, c.Position, c.ID) })
}

func TestRandomConcurrentMovesConverge(t *testing.T) {
	const seed, writers, movesEach = 7, 8, 25
	app, owner, first := testkit.StartWithBoard(t)
	second := owner.NewBoard("Second")
	clients := []*testkit.Client{owner, owner.On(app.Sibling())}
	columns := []int64{first.Todo, first.Todo, first.Doing, first.Doing, first.Done, second.Todo}
	ids := testkit.Column[int64](app.SQL, "SELECT create_card($1, $2, n::text) FROM generate_series(1, 30) n", owner.ID, first.Todo)
	app.SQL.Exec("UPDATE memberships SET position = card_id / 2") // crowded, so that moves re-space

	var screens []*screen
	for _, client := range clients {
		screens = append(screens, openScreen(client, first.ID), openScreen(client, second.ID))
	}
	statuses := slices.Concat(testkit.Concurrently(writers, func(w int) (statuses []int) {
		random := rand.New(rand.NewPCG(seed, uint64(w)))
		for range movesEach {
			to := JSON{"column_id": columns[random.IntN(len(columns))]}
			if side := []string{"before_id", "after_id", ""}[random.IntN(3)]; side != "" {
				anchor := clients[w%2].Card(ids[random.IntN(len(ids))])
				to = JSON{"column_id": anchor.ColumnID, side: anchor.ID}
			}
			reply := clients[w%2].Do(fmt.Sprintf("POST /cards/%d/move", ids[random.IntN(len(ids))]), to)
			if reply.Status != http.StatusOK {
				reply.Refused(http.StatusConflict, "stale_anchor")
			}
			statuses = append(statuses, reply.Status)
		}
		return statuses
	})...)

	if made := testkit.Tally(statuses)[http.StatusOK]; made < writers*movesEach/2 {
		t.Errorf("only %d moves were made", made)
	}
	testkit.Equal(t, "cards with a live membership", testkit.Column[int64](app.SQL, "SELECT card_id FROM memberships WHERE left_at IS NULL ORDER BY 1"), ids)
	for _, s := range screens {
		s.followUntil(t, testkit.Value[int64](app.SQL, "SELECT rev FROM boards WHERE id = $1", s.boardID))
		testkit.Equal(t, "placements", s.placements(), testkit.Column[string](app.SQL, `SELECT concat_ws(' ', column_id, position, card_id)
			FROM memberships WHERE board_id = $1 AND left_at IS NULL ORDER BY column_id, position, card_id`, s.boardID))
		testkit.Equal(t, "counts", s.counts, testkit.Value[map[string]int64](app.SQL, `SELECT jsonb_object_agg(id,
			(SELECT count(*) FROM memberships WHERE column_id = c.id AND left_at IS NULL)) FROM columns c WHERE board_id = $1`, s.boardID))
	}
}
