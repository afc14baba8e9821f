package trello

import (
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"example.com/laneway/internal/transfer/draft"
)

func FuzzRead(f *testing.F) {
	fixture, err := os.ReadFile("../testdata/trello.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(fixture))
	for _, history := range histories {
		f.Add(file(history.closed, history.actions[:min(len(history.actions), 5)]))
	}
	f.Fuzz(func(t *testing.T, text string) {
		board, err := Read(strings.NewReader(text), choices)
		if err == nil {
			err = board.Fit(now)
		}
		if err == nil {
			checkStorable(t, board)
		} else if _, explained := errors.AsType[draft.UnreadableError](err); !explained {
			t.Fatalf("the error is not fit to show: %v", err)
		}
	})
}

func TestAnyActionsEndWhereTheCardIs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	list := func() string { return []string{"a", "b", "c", "gone", ""}[random.IntN(5)] }
	for range 2000 {
		actions := make([]string, random.IntN(7))
		for i := range actions {
			day := 1 + random.IntN(28)
			actions[i] = []string{
				create(day, list()), move(day, list(), list()), move(day, list(), list()), archive(day), restore(day),
				act(day, "moveCardToBoard", `"list":{"id":"`+list()+`"}`),
			}[random.IntN(6)]
		}
		closed := random.IntN(2) == 0
		board, err := Read(strings.NewReader(file(closed, actions)), choices)
		if err != nil {
			t.Fatal(err)
		}
		if err := board.Fit(now); err != nil {
			t.Fatal(err)
		}
		checkStorable(t, board)
		if last := board.Cards[0].LastVisit(); last.Column != 2 || (last.LeftAt != nil) != closed {
			t.Fatalf("%s gave %s", file(closed, actions), visitsOf(board))
		}
	}
}

func checkStorable(t *testing.T, board *draft.Board) {
	t.Helper()
	if err := board.Check(); err != nil {
		t.Fatal(err)
	}
	for _, card := range board.Cards {
		if card.Visits[0].EnteredAt.Before(card.CreatedAt) {
			t.Fatalf("the card was in a column before it was created: %+v", card)
		}
	}
}
