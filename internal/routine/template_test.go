package routine_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/routine"
	"example.com/laneway/internal/testkit"
)

func TestACardStartsFromATemplate(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	leaver := owner.Add(board, app.User("Leaver"), "editor")
	routineLabel, gone, extra := owner.NewLabel(board, "Routine"), owner.NewLabel(board, "Gone"), owner.NewLabel(board, "Extra")
	size, sizeID := owner.NewField(board, "Size", "select", "Small", "Large")
	socket, _ := owner.Watch(board.ID)
	template := newTemplate(owner, board, JSON{
		"name": "Checks", "title": "Checks for {date}", "description": "- [ ] Backups\n- [ ] Disks", "priority": "high", "estimate": 2, "due_in_days": 3,
		"label_ids": []int64{routineLabel, gone}, "assignee_ids": []int64{owner.ID, leaver.ID}, "fields": JSON{sizeID: "Large"},
	})
	socket.Expect("reload")
	owner.Do(fmt.Sprintf("DELETE /labels/%d", gone), nil).OK()
	owner.Do(fmt.Sprintf("DELETE /boards/%d/members/%d", board.ID, leaver.ID), nil).OK()
	owner.Do(fmt.Sprintf("PATCH /field-options/%d", size.Options[1].ID), JSON{"name": "Huge"}).OK()

	create := fmt.Sprintf("POST /columns/%d/cards", board.Todo)
	card := testkit.Call[api.CardDetail](owner, create, JSON{"template_id": template.ID, "title": template.Title})
	made := card.CreatedAt.UTC()
	testkit.Equal(t, "the card", []any{card.Title, card.Description, *card.Priority, *card.Estimate, *card.DueDate, card.LabelIDs, card.AssigneeIDs},
		[]any{"Checks for " + made.Format(time.DateOnly), template.Description, "high", 2.0, made.AddDate(0, 0, 3).Format(time.DateOnly), []int64{routineLabel}, []int64{owner.ID}})
	testkit.Equal(t, "its fields", testkit.FieldsOf(t, card.Card), JSON{sizeID: "Huge"})

	card = testkit.Call[api.CardDetail](owner, create, JSON{"template_id": template.ID, "title": "Mine", "priority": "low", "label_ids": []int64{extra}})
	testkit.Equal(t, "with its own", []any{card.Title, *card.Priority, *card.Estimate, card.LabelIDs}, []any{"Mine", "low", 2.0, []int64{routineLabel, extra}})

	edit := fmt.Sprintf("PATCH /card-templates/%d", template.ID)
	edited := testkit.Call[routine.CardTemplate](owner, edit, JSON{"priority": nil, "label_ids": []int64{}, "fields": JSON{sizeID: nil}})
	testkit.Equal(t, "edited", []any{edited.Priority == nil, len(edited.LabelIDs), len(edited.Fields), *edited.Estimate}, []any{true, 0, 0, 2.0})

	other := owner.NewBoard("Other")
	owner.Do(fmt.Sprintf("POST /columns/%d/cards", other.Todo), JSON{"template_id": template.ID, "title": "Stray"}).Refused(http.StatusNotFound, "not_found")
	for _, bad := range []JSON{
		{"name": " "}, {"estimate": 0.001}, {"label_ids": []int64{owner.NewLabel(other, "Foreign")}}, {"assignee_ids": []int64{leaver.ID}}, {"fields": JSON{sizeID: "None such"}},
	} {
		testkit.Equal(t, fmt.Sprint(bad), owner.Do(edit, bad).Status, http.StatusUnprocessableEntity)
	}
}

func TestAChecklistAddsOnlyTheTasksThatAreMissing(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	template := newTemplate(owner, board, JSON{"name": "Release", "description": "Before:\r\n\r\n- [ ] Test\r\n- [ ] Tag\r\n  - [ ] Sign\r\n- plain" +
		"\n- [x] Tell [x] and\n  the rest\n\n```\n- [ ] Sample\n```\n\n> - [ ] Quoted"})
	card := owner.NewCard(board.Todo, "Ship")
	owner.Edit(card.ID, JSON{"description": "- [x] Test\n", "version": card.Version})
	for range 2 {
		app.SQL.Exec("SELECT add_template_checklist($1, $2, $3)", owner.ID, card.ID, template.ID)
		testkit.Equal(t, "description", owner.Card(card.ID).Description, "- [x] Test\n\n- [ ] Tag\n  - [ ] Sign\n- [ ] Tell [x] and\n  the rest\n- [ ] Quoted")
	}
}
