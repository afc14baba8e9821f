package card_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func TestCreateBesideAnAnchor(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	first := owner.NewCard(board.Todo, "b")
	create := fmt.Sprintf("POST /columns/%d/cards", board.Todo)

	testkit.Equal(t, "status", owner.Do(create, JSON{"title": "a", "before_id": first.ID}).Status, http.StatusCreated)
	owner.NewCard(board.Todo, "d")
	owner.Do(create, JSON{"title": "c", "after_id": first.ID}).OK()
	testkit.Equal(t, "order", owner.Titles(board.Todo), []string{"a", "b", "c", "d"})
}

func TestCardsAreNumberedWithinTheirBoard(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	clients := []*testkit.Client{owner, owner.On(app.Sibling())}
	owner.NewCard(owner.NewBoard("Other").Todo, "elsewhere")

	numbers := testkit.Concurrently(6, func(i int) int64 { return clients[i%2].NewCard(board.Todo, "a").Number })
	testkit.Equal(t, "numbers", slices.Sorted(slices.Values(numbers)), []int64{1, 2, 3, 4, 5, 6})
}

func TestRepeatedCreateReturnsTheFirstResult(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	keyed := owner.With("Idempotency-Key", "k")
	clients := []*testkit.Client{keyed, keyed.On(app.Sibling())}
	create := fmt.Sprintf("POST /columns/%d/cards", board.Todo)

	cards := testkit.Concurrently(10, func(i int) api.CardDetail { return clients[i%2].NewCard(board.Todo, "once") })
	owner.Move(cards[0].ID, JSON{"column_id": board.Done})
	for _, card := range append(cards, keyed.NewCard(board.Todo, "once")) {
		testkit.Equal(t, "reply", card, cards[0])
	}
	testkit.Equal(t, "cards stored", testkit.Value[int](app.SQL, "SELECT count(*) FROM cards"), 1)

	keyed.Do(create, JSON{"title": "different"}).Refused(http.StatusUnprocessableEntity, "idempotency_key_reused")
	keyed.Do(fmt.Sprintf("POST /columns/%d/cards", board.Done), JSON{"title": "once"}).Refused(http.StatusUnprocessableEntity, "idempotency_key_reused")
	editor := owner.Add(board, app.User("Editor"), "editor")
	if editor.With("Idempotency-Key", "k").NewCard(board.Todo, "once").ID == cards[0].ID {
		t.Error("two users shared a key")
	}
}

func TestRefusedCreateDoesNotSpendItsKey(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	keyed := owner.With("Idempotency-Key", "k")

	keyed.Do(fmt.Sprintf("POST /columns/%d/cards", board.Todo), JSON{"title": "a", "after_id": 99}).Refused(http.StatusConflict, "stale_anchor")
	testkit.Equal(t, "number", keyed.NewCard(board.Todo, "a").Number, 1)
}

func TestACreateTakesEverythingInOneCommand(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	label, route := owner.NewLabel(board, "Bug"), fmt.Sprintf("POST /columns/%d/cards", board.Todo)
	made := testkit.Call[api.CardDetail](owner, route, JSON{"title": "Whole", "priority": "low", "label_ids": []int64{label}, "assignee_ids": []int64{owner.ID}})
	testkit.Equal(t, "card", []any{*made.Priority, made.LabelIDs, made.AssigneeIDs}, []any{"low", []int64{label}, []int64{owner.ID}})
	testkit.Equal(t, "events", testkit.Column[string](app.SQL, `
		SELECT e.type FROM (SELECT DISTINCT board_id, rev, command, card_id FROM card_events) c, command_events(board_id, rev, command, card_id) e`),
		[]string{"card.created"})
	testkit.Equal(t, "analytics", testkit.Value[string](app.SQL, "SELECT priority FROM analytics.cards"), "low")
	testkit.Equal(t, "cleared", owner.Edit(made.ID, JSON{"priority": nil}).Priority, nil)

	for _, wrong := range []JSON{{"priority": "soon"}, {"start_date": "1800-01-01"}, {"label_ids": []int64{label + 1}}, {"assignee_ids": []int64{owner.ID + 1}}} {
		wrong["title"] = "Refused"
		owner.Do(route, wrong).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	testkit.Equal(t, "cards", owner.Titles(board.Todo), []string{"Whole"})
}
