package card_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/activity"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/board"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func setFields(as *testkit.Client, id int64, values JSON) JSON {
	as.T.Helper()
	return testkit.FieldsOf(as.T, as.Edit(id, JSON{"fields": values}).Card)
}

func fieldsOf(as *testkit.Client, id int64) JSON {
	as.T.Helper()
	return testkit.FieldsOf(as.T, as.Card(id).Card)
}

func TestCustomFieldsOfEveryType(t *testing.T) {
	app, owner, b := testkit.StartWithBoard(t)
	types := []struct {
		kind    string
		options []string
		right   any
		wrong   []any
	}{
		{"text", nil, "Crème <b>", []any{1, "two\nlines", strings.Repeat("a", 1001)}},
		{"number", nil, -2.5, []any{"1", "", 1e16, []any{1}}},
		{"date", nil, "2028-02-29", []any{"2027-02-29", "1899-01-01", "tomorrow", 20270101}},
		{"checkbox", nil, true, []any{"true", 1}},
		{"url", nil, "https://example.com/a?b", []any{"javascript:alert(1)", "example.com", "https://a b"}},
		{"select", []string{"A", "B"}, "B", []any{"C", []any{"A"}, 1}},
		{"multi_select", []string{"A", "B"}, []any{"A", "B"}, []any{"A", []any{"C"}, []any{nil}, []any{[]any{"A"}}, JSON{}}},
	}
	id, want, keys := owner.NewCard(b.Todo, "Card").ID, JSON{}, []string{}
	route := fmt.Sprintf("PATCH /cards/%d", id)
	for _, each := range types {
		_, key := owner.NewField(b, "My "+each.kind, each.kind, each.options...)
		want[key], keys = each.right, append(keys, key)
		for _, wrong := range each.wrong {
			problem := owner.Do(route, JSON{"fields": JSON{key: wrong}}).Refused(http.StatusUnprocessableEntity, "invalid")
			testkit.Equal(t, problem.Detail, []any{strings.Contains(problem.Detail, "“My "+each.kind+"”"), problem.Errors[0].Location}, []any{true, "body.fields." + key})
		}
	}
	_, foreign := owner.NewField(owner.NewBoard("Other"), "Foreign", "text")
	for _, key := range []string{foreign, "name", "0" + keys[0]} {
		owner.Do(route, JSON{"fields": JSON{key: "a"}}).Refused(http.StatusUnprocessableEntity, "invalid")
	}

	testkit.Concurrently(len(keys), func(i int) JSON { return setFields(owner, id, JSON{keys[i]: want[keys[i]]}) })
	testkit.Equal(t, "set at once", fieldsOf(owner, id), want)
	made := testkit.Call[api.CardDetail](owner, fmt.Sprintf("POST /columns/%d/cards", b.Todo), JSON{"title": "Whole", "fields": want})
	testkit.Equal(t, "created", testkit.FieldsOf(t, made.Card), want)

	rev := owner.Card(id).Rev
	setFields(owner, id, JSON{keys[0]: nil, keys[6]: []string{"b", "B"}})
	testkit.Equal(t, "for a webhook, as it was", testkit.Value[JSON](app.SQL, "SELECT card_as_of($1, $2, $3) -> 'fields'", b.ID, id, rev), want)
	testkit.Equal(t, "what a webhook says changed", testkit.Value[[]string](app.SQL, `
		SELECT body #> '{data,fields}' FROM changes c, webhook_events(board_id, rev, command, card_id) ORDER BY c.id DESC LIMIT 1`),
		[]string{"fields." + keys[0], "fields." + keys[6]})
	delete(want, keys[0])
	want[keys[6]] = []any{"B"}
	testkit.Equal(t, "one cleared", fieldsOf(owner, id), want)
	testkit.Equal(t, "the index", testkit.Column[string](app.SQL, "SELECT key || ' ' || number FROM field_entries WHERE card_id = $1 ORDER BY field_id", id),
		[]string{" -2.5", "2028-02-29 0", " 1", "https://example.com/a?b 0", "B 0", "B 0"})

	last := testkit.Call[card.HistoryPage](owner, fmt.Sprintf("GET /cards/%d/history", id), nil).Events[0]
	testkit.Equal(t, "history", []string{last.Field, last.FieldName, *last.From, *last.To}, []string{"custom", "My multi_select", "A, B", "B"})
	change := testkit.Call[activity.ActivityPage](owner, fmt.Sprintf("GET /boards/%d/activity", b.ID), nil).Events[0].Changes[0]
	testkit.Equal(t, "activity", change, activity.ActivityChange{Field: "custom", FieldName: "My text", From: new("Crème <b>")})
}

func TestRemovingAFieldOrAnOptionWritesNoCardAndCanBeUndone(t *testing.T) {
	app, owner, b := testkit.StartWithBoard(t)
	field, key := owner.NewField(b, "Systems", "multi_select", "Web", "Phone")
	web, phone := field.Options[0].ID, field.Options[1].ID
	id := owner.NewCard(b.Todo, "Card").ID
	setFields(owner, id, JSON{key: []string{"Phone", "Web"}})
	step := func(want JSON, body any, route string, subject int64) {
		t.Helper()
		const versions = "SELECT xmin::text FROM cards"
		before := testkit.Column[string](app.SQL, versions)
		owner.Do(fmt.Sprintf(route, subject), body).OK()
		testkit.Equal(t, route, fieldsOf(owner, id), want)
		testkit.Equal(t, "rows of cards", testkit.Column[string](app.SQL, versions), before)
	}
	use := func(route string, subject int64) board.FieldUse {
		return testkit.Call[board.FieldUse](owner, fmt.Sprintf(route, subject), nil)
	}
	testkit.Equal(t, "use", []board.FieldUse{use("GET /fields/%d/use", field.ID), use("GET /field-options/%d/use", web)}, []board.FieldUse{{Cards: 1}, {Cards: 1}})

	step(JSON{key: []any{"Site", "Phone"}}, JSON{"name": "Site"}, "PATCH /field-options/%d", web)
	step(JSON{key: []any{"Site", "Phone"}}, JSON{"name": "Web"}, "POST /fields/%d/options", field.ID)
	step(JSON{key: []any{"Site"}}, nil, "DELETE /field-options/%d", phone)
	testkit.Equal(t, "an old name, used again", setFields(owner, id, JSON{key: []string{"Web"}}), JSON{key: []any{"Web"}})
	step(JSON{key: []any{"Phone", "Web"}}, nil, "POST /field-options/%d/restore", phone)

	step(JSON{}, nil, "DELETE /fields/%d", field.ID)
	owner.Do(fmt.Sprintf("PATCH /cards/%d", id), JSON{"fields": JSON{key: nil}}).Refused(http.StatusUnprocessableEntity, "invalid")
	twin, _ := owner.NewField(b, "SYSTEMS", "text")
	owner.Do(fmt.Sprintf("POST /fields/%d/restore", field.ID), nil).Refused(http.StatusConflict, "field_exists")
	step(JSON{}, nil, "DELETE /fields/%d", twin.ID)
	step(JSON{key: []any{"Phone", "Web"}}, nil, "POST /fields/%d/restore", field.ID)

	app.SQL.Exec("SELECT create_cards($1, jsonb_agg($2::jsonb)) FROM generate_series(1, 1000)",
		owner.ID, JSON{"column_id": b.Todo, "title": "Many", "fields": JSON{key: []string{"Phone"}}})
	testkit.Equal(t, "much use", use("GET /fields/%d/use", field.ID), board.FieldUse{Cards: 1000, More: true})
}

func TestACardTakesMatchingFieldsToAnotherBoard(t *testing.T) {
	app, owner, here := testkit.StartWithBoard(t)
	there := owner.NewBoard("There")
	_, cost := owner.NewField(here, "Cost", "number")
	_, code := owner.NewField(here, "Code", "text")
	_, systems := owner.NewField(here, "Systems", "multi_select", "Web", "Phone")
	_, costThere := owner.NewField(there, "COST", "number")
	owner.NewField(there, "Code", "number")
	_, systemsThere := owner.NewField(there, "Systems", "multi_select", "web")
	id := owner.NewCard(here.Todo, "Card").ID
	values := setFields(owner, id, JSON{cost: 3, code: "X1", systems: []string{"Web", "Phone"}})

	testkit.Equal(t, "losses", testkit.Call[card.MovePreview](owner, fmt.Sprintf("GET /cards/%d/move-preview?board_id=%d", id, there.ID), nil).Losses,
		[]card.MoveLoss{{Kind: "field", Name: "Code: X1"}, {Kind: "field", Name: "Systems: Phone"}})
	route := fmt.Sprintf("POST /cards/%d/move", id)
	undo := testkit.Call[JSON](owner, route, JSON{"column_id": there.Todo, "undoable": true})["undo"]
	testkit.Equal(t, "carried", fieldsOf(owner, id), JSON{costThere: 3.0, systemsThere: []any{"web"}})

	stranger := owner.Add(there, app.User("Stranger"), "viewer")
	var seen []string
	for _, event := range testkit.Call[card.HistoryPage](stranger, fmt.Sprintf("GET /cards/%d/history", id), nil).Events {
		if event.Field == "custom" {
			seen = append(seen, event.FieldName)
		}
	}
	testkit.Equal(t, "history, for someone not on the first board", seen, []string{"Systems", "COST"})

	setFields(owner, id, JSON{costThere: 4})
	owner.Do(route, undo).OK()
	values[cost] = 4.0
	testkit.Equal(t, "undone", fieldsOf(owner, id), values)
}
