package export

import (
	"context"
	"time"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/native"
)

func (b *Board) listTemplates(ctx context.Context) (err error) {
	if b.templates, err = b.q.CardTemplateList(ctx, b.id); err != nil {
		return err
	}
	b.templatePlaces = places(b.templates, func(t dbgen.CardTemplateSummary) int64 { return t.ID })
	b.schedules, err = b.q.ScheduleList(ctx, b.id)
	return err
}

func (w *jsonWriter) writeTemplates(context.Context) error {
	for _, t := range w.templates {
		template := native.Template{
			Name: t.Name, Title: t.Title, Description: w.withPlaces(t.Description),
			Priority: t.Priority, Estimate: t.Estimate, DueInDays: t.DueInDays, Fields: w.fieldValues(t.FieldValues),
		}
		for _, id := range t.LabelIDs {
			template.Labels = append(template.Labels, w.labelPlaces[id])
		}
		for _, id := range t.AssigneeIDs {
			template.Assignees = append(template.Assignees, w.person(&id, w.members[id]))
		}
		if err := w.add(template); err != nil {
			return err
		}
	}
	return nil
}

func (w *jsonWriter) writeSchedules(context.Context) error {
	for _, s := range w.schedules {
		schedule := native.Schedule{
			Column: w.columnPlaces[s.ColumnID],
			Timing: draft.Timing{Frequency: s.Frequency, Every: s.Every, Weekdays: s.Weekdays, StartsOn: s.StartsOn.Format(time.DateOnly)},
		}
		if s.TemplateID != nil {
			schedule.Template = w.templatePlaces[*s.TemplateID]
		}
		if err := w.add(schedule); err != nil {
			return err
		}
	}
	return nil
}
