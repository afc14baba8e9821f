package kanban

import (
	"math/rand/v2"
	"testing"
	"time"

	"example.com/laneway/internal/transfer/draft"
)

func TestAnyPastCanBeStoredAndEndsAsTheFileSays(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lists := []string{"To do", "Doing", "Done", "Away", "gone", ""}
	list := func() string { return lists[random.IntN(len(lists))] }
	moment := func() (at time.Time) {
		if day := random.IntN(12); day > 2 {
			at = time.Date(2026, 3, day, 0, 0, 0, 0, time.UTC)
		}
		return at
	}
	now := time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC)
	for range 5000 {
		b := New("", "", draft.Choices{Zone: time.UTC, Now: now})
		for _, name := range lists[:4] {
			if err := b.AddList(List{ID: name, Name: name, Archived: name == "Away", ArchivedAt: moment()}); err != nil {
				t.Fatal(err)
			}
		}
		past := Past{
			List: list(), LastActivity: moment(), LoggedSince: moment(),
			Archived: random.IntN(2) == 0, ArchivedAt: moment(), Finished: random.IntN(2) == 0, FinishedAt: moment(),
		}
		for range random.IntN(5) {
			past.Events = append(past.Events, Event{Kind: Created + EventKind(random.IntN(5)), At: moment(), From: list(), To: list()})
		}
		if err := b.AddCard(Card{Card: draft.Card{CreatedAt: moment()}, Past: past, ID: "1"}); err != nil {
			t.Fatal(err)
		}
		board := b.Finish()
		err := board.Fit(now)
		if err == nil {
			err = board.Check()
		}
		card := &board.Cards[0]
		last := card.LastVisit()
		column := board.Columns[last.Column]
		if err != nil || card.Visits[0].EnteredAt.Before(card.CreatedAt) || past.Finished && column.Kind != "done" ||
			!past.Finished && b.HasList(past.List) && column.Name != past.List || (last.LeftAt != nil) != (past.Archived || past.Finished && past.List == "Away") {
			t.Fatalf("%+v gave %+v, and %v", past, card, err)
		}
	}
}
