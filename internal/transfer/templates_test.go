package transfer_test

import (
	"bytes"
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/routine"
	"example.com/laneway/internal/testkit"
)

func TestTemplatesArriveWithTheirSchedulesPaused(t *testing.T) {
	_, owner := start(t)
	board := owner.NewBoard("Board")
	owner.NewLabel(board, "Other")
	_, size := owner.NewField(board, "Size", "select", "Small", "Large")
	for _, body := range []JSON{{"name": "Deleted"}, {
		"name": "Checks", "title": "Checks for {date}", "description": "- [ ] Backups", "priority": "high", "estimate": 1.5, "due_in_days": 0,
		"label_ids": []int64{owner.NewLabel(board, "Routine")}, "assignee_ids": []int64{owner.ID}, "fields": JSON{size: "Large"},
	}} {
		template := testkit.Call[routine.CardTemplate](owner, fmt.Sprintf("POST /boards/%d/card-templates", board.ID), body)
		owner.Do(fmt.Sprintf("POST /boards/%d/schedules", board.ID), JSON{
			"template_id": template.ID, "column_id": board.Doing, "frequency": "weekly", "every": 2, "weekdays": []int{1, 4}, "starts_on": "2999-01-01",
		}).OK()
		if template.Name == "Deleted" {
			owner.Do(fmt.Sprintf("DELETE /card-templates/%d", template.ID), nil).OK()
		}
	}

	again := checkRoundTrip(owner, board.ID)
	schedules := testkit.Call[routine.Schedules](owner, fmt.Sprintf("GET /boards/%d/schedules", again.ID), nil).Schedules
	testkit.Equal(t, "schedules", api.Map(schedules, func(s routine.Schedule) string {
		return fmt.Sprintln(s.Paused, s.ColumnID == again.Columns[1].ID, s.Frequency, s.Every, s.Weekdays, s.StartsOn, s.Problem)
	}), []string{"true true weekly 2 [1 4] 2999-01-01 Its template has been deleted.\n", "true true weekly 2 [1 4] 2999-01-01 \n"})
	testkit.Equal(t, "templates", testkit.Call[routine.CardTemplates](owner, fmt.Sprintf("GET /boards/%d/card-templates", again.ID), nil).Templates,
		[]routine.CardTemplate{{
			ID: *schedules[1].TemplateID, BoardID: again.ID, Name: "Checks", Title: "Checks for {date}", Description: "- [ ] Backups",
			Priority: new("high"), Estimate: new(1.5), DueInDays: new(int32(0)), LabelIDs: []int64{again.Labels[1].ID}, AssigneeIDs: []int64{owner.ID},
			Fields: JSON{fmt.Sprint(again.Fields[0].ID): "Large"},
		}})

	file := exportBoard(owner, board.ID, "json")
	for good, bad := range map[string]string{
		`"weekly"`: `"hourly"`, `"every":2`: `"every":0`, `[1,4]`: `[8]`, `"template":1`: `"template":2`, `"2999-01-01"`: `"3000-01-01"`,
		`"labels":[2]`: `"labels":[3]`, `"Size":"Large"`: `"Size":"Huge"`, `"high"`: `"higher"`, `"due_in_days":0`: `"due_in_days":-1`,
	} {
		testkit.Equal(t, bad, owner.Do("POST /imports", bytes.Replace(file, []byte(good), []byte(bad), 1)).Status, http.StatusUnprocessableEntity)
	}
}
