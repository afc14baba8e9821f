package routine

import (
	"context"
	"net/http"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const scheduleTag = "Recurring cards"

type Schedule struct {
	ID         int64    `json:"id" example:"2"`
	BoardID    int64    `json:"board_id" example:"1"`
	TemplateID *int64   `json:"template_id" example:"3" doc:"Null once the template is deleted"`
	ColumnID   int64    `json:"column_id" example:"2"`
	AuthorID   int64    `json:"author_id" example:"3" doc:"Who saved it last. It acts with their present rights."`
	Frequency  string   `json:"frequency" enum:"daily,weekly,monthly,yearly,after_done"`
	Every      int32    `json:"every" example:"1"`
	Weekdays   []int32  `json:"weekdays" example:"[1]" doc:"Monday is 1"`
	StartsOn   string   `json:"starts_on" format:"date" example:"2027-03-08"`
	Paused     bool     `json:"paused"`
	NextDates  []string `json:"next_dates" example:"[\"2027-03-15\"]" doc:"Up to three. None while it is paused, or waits for a card to be finished."`
	Problem    string   `json:"problem,omitempty" doc:"Why it cannot make cards at present"`
}

type Schedules struct {
	Schedules []Schedule `json:"schedules"`
}

// Timing is what both a create and an edit can leave out.
type Timing struct {
	Every    api.Optional[int32]  `json:"every,omitzero" minimum:"1" maximum:"365" example:"1" doc:"How many days, weeks, months or years apart. For after_done, days after the last card was finished. 1 at first."`
	Weekdays []int32              `json:"weekdays,omitzero" maxItems:"7" enum:"1,2,3,4,5,6,7" doc:"For weekly. Monday is 1. With none, that of starts_on."`
	StartsOn api.Optional[string] `json:"starts_on,omitzero" format:"date" doc:"Dates are counted from this one, which also gives the day of the month and of the year. Today at first."`
	Paused   api.Optional[bool]   `json:"paused,omitzero"`
}

type NewSchedule struct {
	Timing

	TemplateID int64  `json:"template_id" example:"3"`
	ColumnID   int64  `json:"column_id" example:"2"`
	Frequency  string `json:"frequency" enum:"daily,weekly,monthly,yearly,after_done" example:"weekly"`
}

type SchedulePatch struct {
	Timing

	TemplateID api.Optional[int64]  `json:"template_id,omitzero"`
	ColumnID   api.Optional[int64]  `json:"column_id,omitzero"`
	Frequency  api.Optional[string] `json:"frequency,omitzero" enum:"daily,weekly,monthly,yearly,after_done"`
}

type createScheduleInput struct {
	api.PathID
	api.Idempotent

	Body NewSchedule
}

type editScheduleInput struct {
	api.PathID

	Body SchedulePatch
}

func (h handlers) registerSchedules(to *api.API) {
	api.Register(to, "GET /boards/{id}/schedules", api.Doc{ID: "listSchedules", Tag: scheduleTag, Summary: "List a board's schedules"}, h.listSchedules)
	api.Register(to, "POST /boards/{id}/schedules", api.Doc{
		ID: "createSchedule", Tag: scheduleTag, Summary: "Have a template's card recur", Status: http.StatusCreated,
		Description: "Each card is made as its date begins in the board's time zone. A board can have 100 schedules.",
	}, h.createSchedule)
	api.Register(to, "GET /boards/{id}/schedule-dates", api.Doc{
		ID: "previewSchedule", Tag: scheduleTag, Summary: "Get the next dates of a schedule before saving it",
	}, h.preview)
	api.Register(to, "PATCH /schedules/{id}", api.Doc{
		ID: "editSchedule", Tag: scheduleTag, Summary: "Change, pause or resume a schedule",
		Description: "Whoever does more than pause it becomes its author.",
	}, h.editSchedule)
	api.Register(to, "DELETE /schedules/{id}", api.Doc{
		ID: "deleteSchedule", Tag: scheduleTag, Summary: "Delete a schedule", Description: "The cards that it made stay.",
	}, h.deleteSchedule)
}

func (h handlers) listSchedules(ctx context.Context, in *api.PathID) (*api.Reply[Schedules], error) {
	rows, err := listOfBoard(ctx, h.db, in.ID, (*dbgen.Queries).ScheduleList)
	return api.Answer(Schedules{Schedules: api.Map(rows, newSchedule)}, err)
}

func (h handlers) createSchedule(ctx context.Context, in *createScheduleInput) (*api.Reply[Schedule], error) {
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "boards", in.ID), func(ctx context.Context, q *dbgen.Queries) (Schedule, error) {
		id, err := q.ScheduleCreate(ctx, dbgen.ScheduleCreateParams{Actor: api.UserID(ctx), BoardID: in.ID, Patch: api.JSON(in.Body)})
		if err != nil {
			return Schedule{}, err
		}
		return readSchedule(ctx, q, id)
	}))
}

func (h handlers) editSchedule(ctx context.Context, in *editScheduleInput) (*api.Reply[Schedule], error) {
	edit := func(ctx context.Context, q *dbgen.Queries) error {
		return q.ScheduleEdit(ctx, dbgen.ScheduleEditParams{Actor: api.UserID(ctx), ScheduleID: in.ID, Patch: api.JSON(in.Body)})
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "schedules", in.ID), postgres.Then(edit, in.ID, readSchedule)))
}

func (h handlers) deleteSchedule(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "schedules", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.ScheduleDelete(ctx, dbgen.ScheduleDeleteParams{Actor: api.UserID(ctx), ScheduleID: in.ID})
	}))
}

func readSchedule(ctx context.Context, q *dbgen.Queries, id int64) (Schedule, error) {
	row, err := q.ScheduleGet(ctx, id)
	return newSchedule(row), err
}

func newSchedule(row dbgen.ScheduleSummary) Schedule {
	return Schedule{
		ID: row.ID, BoardID: row.BoardID, TemplateID: row.TemplateID, ColumnID: row.ColumnID, AuthorID: row.AuthorID,
		Frequency: row.Frequency, Every: row.Every, Weekdays: row.Weekdays, StartsOn: formatDate(row.StartsOn),
		Paused: row.Paused, NextDates: api.Map(row.NextDates, formatDate), Problem: row.Problem,
	}
}

func formatDate(date time.Time) string { return date.Format(time.DateOnly) }
