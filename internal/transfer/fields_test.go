package transfer_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/testkit"
)

func TestCustomFieldsAreExportedAndImported(t *testing.T) {
	app, owner := start(t)
	board := owner.NewBoard("Board")
	editor := owner.Add(board, app.User("Editor"), "editor")
	_, summary := owner.NewField(board, "Summary", "text")
	_, estimate := owner.NewField(board, "Estimate", "number")
	field, systems := owner.NewField(board, "Systems", "multi_select", "Web", "Phone, old")
	gone, goneKey := owner.NewField(board, "Gone", "checkbox")
	ids := owner.NewCards(board.Todo, "Stays", "Taken")
	for _, id := range ids {
		owner.Edit(id, JSON{"fields": JSON{summary: "=1+1", estimate: 0.125, systems: []string{"Web", "Phone, old"}, goneKey: true}})
	}
	editor.Move(ids[1], JSON{"column_id": editor.NewBoard("Own").Todo})
	owner.Do(fmt.Sprintf("PATCH /field-options/%d", field.Options[0].ID), JSON{"name": "Site"}).OK()
	owner.Do(fmt.Sprintf("DELETE /fields/%d", gone.ID), nil).OK()

	again := checkRoundTrip(owner, board.ID)
	key := func(i int) string { return fmt.Sprint(again.Fields[i].ID) }
	want := JSON{key(0): "=1+1", key(1): 0.125, key(2): []any{"Site", "Phone, old"}}
	testkit.Equal(t, "imported", testkit.FieldsOf(t, owner.Cards(again.Columns[0].ID, "")[0]), want)
	taken := testkit.Call[card.TakenCardPage](owner, fmt.Sprintf("GET /boards/%d/taken-cards", again.ID), nil).Cards[0]
	restored := testkit.Call[api.CardDetail](owner, fmt.Sprintf("POST /boards/%d/taken-cards/%d/restore", again.ID, taken.CardID), nil)
	testkit.Equal(t, "restored from a copy", testkit.FieldsOf(t, restored.Card), want)

	file := exportBoard(owner, board.ID, "csv")
	lines := strings.Split(string(file), "\n")
	testkit.Equal(t, string(file), []bool{
		strings.HasSuffix(lines[0], ",Summary,Custom field (Estimate),Systems (multi-select)"), strings.HasSuffix(lines[1], `,'=1+1,0.125,"Site, ""Phone, old"""`),
	}, []bool{true, true})
	_, fromCSV := importBoard(owner, "", file)
	testkit.Equal(t, "the title, from CSV", owner.Titles(fromCSV.Columns[0].ID), []string{"Stays"})
}

func TestCSVKeepsFieldsWhoseValuesSuggestSomethingElse(t *testing.T) {
	_, owner := start(t)
	board := owner.NewBoard("Board")
	ids := owner.NewCards(board.Todo, "One", "Two", "Three")
	for _, field := range []struct {
		name, kind string
		options    []string
		values     []any
	}{
		{"Systems", "multi_select", []string{"Web"}, []any{[]string{"Web"}, []string{"Web"}, []string{"Web"}}},
		{"Status", "select", []string{"A", "B", "A, B"}, []any{"A", "B", "A, B"}},
		{"Floor", "select", []string{"1", "2", "None"}, []any{"1", "2", "None"}},
		{"Team (select)", "text", nil, []any{"Red", "Red", "Red"}},
		{"Released", "checkbox", nil, []any{true, true, true}},
		{"Weight", "number", nil, []any{1.234, 2, 3}},
		{"Faults", "number", nil, []any{0, 0, 0}},
	} {
		_, key := owner.NewField(board, field.name, field.kind, field.options...)
		for i, value := range field.values {
			owner.Edit(ids[i], JSON{"fields": JSON{key: value}})
		}
	}
	describe := func(id int64) (lines []string) {
		board := testkit.Call[api.Board](owner, fmt.Sprintf("GET /boards/%d", id), nil)
		for _, card := range owner.Cards(board.Columns[0].ID, "") {
			for _, field := range board.Fields {
				lines = append(lines, fmt.Sprintf("%s %s %#v", field.Name, field.Type, testkit.FieldsOf(t, card)[fmt.Sprint(field.ID)]))
			}
		}
		return lines
	}
	_, again := importBoard(owner, "", exportBoard(owner, board.ID, "csv"))
	testkit.Equal(t, "fields", describe(again.ID), describe(board.ID))
}

func TestAPreviewTakesTheValuesThatTheDatabaseTakes(t *testing.T) {
	app, owner := start(t)
	values := []any{
		nil, "", "Web", "web", "two\nlines", strings.Repeat("é", 1000), strings.Repeat("é", 1001), 1.5, -1e15, 2e15, true, JSON{},
		"2028-02-29", "2027-02-29", "1899-12-31", "HTTPS://a.example", "https://a b", "ftp://a.example", "mailto:" + strings.Repeat("a", 1994),
		[]any{}, []any{"Web"}, []any{"Web", "Web"}, []any{"Web", "Fax"}, []any{1},
	}
	board := owner.NewBoard("Board")
	for _, kind := range cardfield.CustomTypes {
		var options []string
		if strings.HasSuffix(kind, "select") {
			options = []string{"Web"}
		}
		owner.NewField(board, kind, kind, options...)
	}
	owner.NewCards(board.Todo, "Card")
	file := exportBoard(owner, board.ID, "json")

	app.SQL.Exec(`CREATE FUNCTION takes(_name text, _value jsonb) RETURNS boolean LANGUAGE plpgsql AS $$
		BEGIN
			PERFORM check_field_values(board_id, jsonb_build_object(id, _value)) FROM custom_fields WHERE name = _name;
			RETURN true;
		EXCEPTION WHEN SQLSTATE 'LW003' THEN RETURN false;
		END $$`)
	for _, kind := range cardfield.CustomTypes {
		for _, value := range values {
			edited := bytes.Replace(file, []byte(`"title":"Card"`), fmt.Appendf(nil, `"title":"Card","fields":%s`, api.JSON(JSON{kind: value})), 1)
			reply := owner.Do("POST /imports/preview", edited)
			if testkit.Value[bool](app.SQL, "SELECT takes($1, $2)", kind, api.JSON(value)) {
				reply.OK()
			} else if detail := reply.Refused(http.StatusUnprocessableEntity, "unreadable_file").Detail; !strings.Contains(detail, "“"+kind+"”") {
				t.Errorf("%s %v: %s", kind, value, detail)
			}
		}
	}
}
