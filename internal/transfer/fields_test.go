package transfer_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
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
		strings.HasSuffix(lines[0], ",Summary,Custom field (Estimate),Systems"), strings.HasSuffix(lines[1], `,'=1+1,0.125,"Site, ""Phone, old"""`),
	}, []bool{true, true})
	_, fromCSV := importBoard(owner, "", file)
	testkit.Equal(t, "the title, from CSV", owner.Titles(fromCSV.Columns[0].ID), []string{"Stays"})

	wrong := bytes.Replace(exportBoard(owner, board.ID, "json"), []byte(`"Estimate":0.125`), []byte(`"Estimate":"much"`), 1)
	problem := owner.Do("POST /imports", wrong).Refused(http.StatusUnprocessableEntity, "invalid")
	testkit.Equal(t, problem.Detail, strings.Contains(problem.Detail, "“Estimate” takes a number"), true)
}
