package transfer_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/webhook"
)

// A value for every short field, other than its default.
var shortFields = JSON{
	"priority": "high", "start_date": "2030-01-01", "due_date": "2030-01-02", "estimate": 2.5, "blocked": true, "blocked_reason": "Waits",
}

// recode passes a value through JSON into another type.
func recode[T any](t *testing.T, value any) (result T) {
	t.Helper()
	text, err := json.Marshal(value)
	testkit.Check(t, err)
	testkit.Check(t, json.Unmarshal(text, &result))
	return result
}

// This finds a step of "Adding a card field", in docs/development.md, that was left out.
func TestEveryShortFieldGoesEverywhere(t *testing.T) {
	names := slices.Sorted(slices.Values(cardfield.Names()))
	testkit.Equal(t, "fields with a value in this test", slices.Sorted(maps.Keys(shortFields)), names)
	check := func(what string, value any) {
		t.Helper()
		testkit.Equal(t, what, recode[JSON](t, recode[cardfield.Values](t, value)), shortFields)
	}
	check("in a webhook's card", recode[webhook.EventCard](t, shortFields))

	app, owner := start(t)
	changed := func(id int64) []string {
		events := testkit.Call[card.HistoryPage](owner, fmt.Sprintf("GET /cards/%d/history", id), nil).Events
		fields := api.Map(events, func(e card.HistoryEvent) string { return e.Field })
		return slices.Sorted(slices.Values(slices.DeleteFunc(fields, func(field string) bool { return !slices.Contains(names, field) })))
	}
	board := owner.NewBoard("Board")
	editor := owner.Add(board, app.User("Editor"), "editor")
	ids := owner.NewCards(board.Todo, "Stays", "Taken")
	for _, id := range ids {
		check("edited", owner.Edit(id, shortFields))
	}
	whole := maps.Clone(shortFields)
	whole["title"] = "Whole"
	check("created", testkit.Call[api.CardDetail](owner, fmt.Sprintf("POST /columns/%d/cards", board.Todo), whole))
	_, fromCSV := importBoard(owner, "", exportBoard(owner, board.ID, "csv"))
	check("imported from CSV", owner.Cards(fromCSV.Columns[0].ID, "")[0])
	testkit.Equal(t, "history", changed(ids[0]), names)
	testkit.Equal(t, "in SQL", testkit.Value[JSON](app.SQL, "SELECT short_fields(c) FROM cards c WHERE id = $1", ids[0]), shortFields)
	check("duplicated", testkit.Call[api.CardDetail](owner, fmt.Sprintf("POST /cards/%d/copy", ids[0]), JSON{"title": "Copy"}))
	editor.Move(ids[1], JSON{"column_id": editor.NewBoard("Own").Todo})

	again := checkRoundTrip(owner, board.ID)
	imported := owner.Cards(again.Columns[0].ID, "")[0]
	check("imported", imported)
	testkit.Equal(t, "imported history", changed(imported.ID), names)

	taken := testkit.Call[card.TakenCardPage](owner, fmt.Sprintf("GET /boards/%d/taken-cards", again.ID), nil).Cards[0]
	restored := testkit.Call[api.CardDetail](owner, fmt.Sprintf("POST /boards/%d/taken-cards/%d/restore", again.ID, taken.CardID), nil)
	check("restored from a copy", restored)
	testkit.Equal(t, "edits that restoring recorded", len(changed(restored.ID)), 0)

	owner.Edit(ids[0], recode[JSON](t, cardfield.Values{}))
	updateBoard(owner, fromCSV.ID, exportBoard(owner, board.ID, "csv"))
	testkit.Equal(t, "cleared by a newer export", owner.Cards(fromCSV.Columns[0].ID, "")[0].Values, cardfield.Values{})
}
