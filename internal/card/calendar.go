package card

import (
	"context"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const (
	maxCalendarDays  = 42
	maxCalendarCards = 1000
	maxFurtherIDs    = 100
)

type Calendar struct {
	Rev  int64         `json:"rev" example:"41"`
	Days []CalendarDay `json:"days" doc:"Every day of the range, in order"`
}

type CalendarDay struct {
	Date       string     `json:"date" format:"date"`
	Cards      []api.Card `json:"cards" doc:"In order of id"`
	FurtherIDs []int64    `json:"further_ids" doc:"The ids of up to 100 cards that follow these"`
	NextCursor *string    `json:"next_cursor" doc:"For a request with this day as both from and to; null if these are all its cards"`
}

func (h handlers) registerCalendar(to *api.API) {
	api.Register(to, "GET /boards/{id}/calendar", api.Doc{
		ID: "viewCalendar", Tag: tag, Summary: "List the cards that are due on each day of a range",
		Description: "For up to 42 days. The limit is for each day, and is lowered to keep a reply within 1,000 cards.",
	}, h.calendar)
}

func (h handlers) calendar(ctx context.Context, in *datedInput) (*api.Reply[Calendar], error) {
	first, last, after, err := in.read()
	days := int32(last.Sub(first)/(24*time.Hour)) + 1
	switch {
	case err != nil:
		return nil, err
	case days > maxCalendarDays:
		return nil, api.Invalid("The range cannot be longer than 42 days.")
	case in.Cursor != "" && (days > 1 || after.Day != in.From):
		return nil, api.ErrBadCursor
	}
	size := api.PageSize{Limit: min(in.Limit, maxCalendarCards/days)}

	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (Calendar, error) {
		rev, err := api.RequireBoard(ctx, q, in.ID)
		if err != nil {
			return Calendar{}, err
		}
		rows, err := q.CardListCalendar(ctx, dbgen.CardListCalendarParams{
			BoardID: in.ID, UserID: api.UserID(ctx), Filter: api.JSON(in.Filter), FirstDay: first, LastDay: last,
			AfterID: after.ID, PageSize: size.Limit + maxFurtherIDs,
		})
		if err != nil {
			return Calendar{}, err
		}
		filled, err := readDays(ctx, q, in.ID, rows, size)
		return Calendar{Rev: rev, Days: filled}, err
	}))
}

// readDays reads the cards of each day's first page.
func readDays(ctx context.Context, q *dbgen.Queries, boardID int64, rows []dbgen.CardListCalendarRow, size api.PageSize) ([]CalendarDay, error) {
	var shown []int64
	days := make([]CalendarDay, len(rows))
	byDate := map[string]*CalendarDay{}
	for i, row := range rows {
		date := row.DueDate.Format(time.DateOnly)
		ids, next := api.CutPage(row.CardIDs, size, func(id int64) datedKey { return datedKey{Day: date, ID: id} })
		shown = append(shown, ids...)
		days[i] = CalendarDay{Date: date, Cards: []api.Card{}, FurtherIDs: row.CardIDs[len(ids):], NextCursor: next}
		byDate[date] = &days[i]
	}

	cards, err := q.CardListMatching(ctx, dbgen.CardListMatchingParams{BoardID: boardID, CardIDs: shown, Filter: api.JSON(api.Filter{})})
	for _, card := range cards {
		day := byDate[card.DueDate.Format(time.DateOnly)]
		day.Cards = append(day.Cards, api.NewCard(card))
	}
	return days, err
}
