package transfer

import (
	"cmp"
	"context"
	"encoding/json"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

func (l *loader) templates(ctx context.Context) error {
	for _, t := range l.board.Templates {
		assigneeIDs := []int64{}
		for _, person := range t.Assignees {
			if id := cmp.Or(person.UserID, l.memberIDs[person.Name]); id != 0 {
				assigneeIDs = append(assigneeIDs, id)
			}
		}
		id, err := l.q.CardTemplateCreate(ctx, dbgen.CardTemplateCreateParams{Actor: l.owner, BoardID: l.boardID, Patch: api.JSON(map[string]any{
			"name": t.Name, "title": t.Title, "description": l.withIDs(t.Description), "priority": t.Priority, "estimate": t.Estimate,
			"due_in_days": t.DueInDays, "fields": json.RawMessage(l.fieldValues(t.Fields)), "assignee_ids": assigneeIDs,
			"label_ids": api.Map(t.Labels, func(label int) int64 { return l.labelIDs[label] }),
		})})
		if err != nil {
			return err
		}
		l.templateIDs = append(l.templateIDs, id)
	}
	return nil
}

// schedules arrive paused, with the importer as their author.
func (l *loader) schedules(ctx context.Context) error {
	for _, s := range l.board.Schedules {
		err := l.q.ImportSchedule(ctx, dbgen.ImportScheduleParams{
			Actor: l.owner, BoardID: l.boardID, TemplateID: idAt(l.templateIDs, s.Template), ColumnID: l.columnIDs[s.Column], Timing: api.JSON(s.Timing),
		})
		if err != nil {
			return err
		}
	}
	return nil
}
