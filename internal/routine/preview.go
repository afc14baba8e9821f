package routine

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type ScheduleDates struct {
	NextDates []string `json:"next_dates" example:"[\"2027-03-15\",\"2027-03-22\",\"2027-03-29\"]"`
}

// ProposedTiming is exported because huma reads only exported embedded fields.
type ProposedTiming struct {
	Frequency string  `json:"frequency" query:"frequency" required:"true" enum:"daily,weekly,monthly,yearly,after_done"`
	Every     int32   `json:"every" query:"every" default:"1" minimum:"1" maximum:"365"`
	Weekdays  []int32 `json:"weekdays" query:"weekdays" maxItems:"7" enum:"1,2,3,4,5,6,7"`
	StartsOn  string  `json:"starts_on,omitempty" query:"starts_on" format:"date"`
}

type previewInput struct {
	api.PathID
	ProposedTiming

	ScheduleID int64 `query:"schedule_id" doc:"The schedule that is being changed, whose cards so far count"`
}

func (h handlers) preview(ctx context.Context, in *previewInput) (*api.Reply[ScheduleDates], error) {
	dates, err := h.db.SchedulePreview(ctx, dbgen.SchedulePreviewParams{
		UserID: api.UserID(ctx), BoardID: in.ID, ScheduleID: in.ScheduleID, Patch: api.JSON(in.ProposedTiming),
	})
	return api.Answer(ScheduleDates{NextDates: api.Map(dates, formatDate)}, api.OrNotFound(err, "board"))
}
