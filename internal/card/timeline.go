package card

import (
	"cmp"
	"context"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

func (h handlers) registerTimeline(to *api.API) {
	api.Register(to, "GET /boards/{id}/timeline", api.Doc{
		ID: "listTimelineCards", Tag: tag, Summary: "Page through the cards whose dates touch a range",
		Description: "In order of each card's earlier date, then id. A card with one date spans that day. Unfinished parents with no dates come last, in every range.",
	}, h.timeline)
}

func (h handlers) timeline(ctx context.Context, in *datedInput) (*api.Reply[CardPage], error) {
	first, last, after, err := in.read()
	if err != nil {
		return nil, err
	}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (CardPage, error) {
		rev, err := api.RequireBoard(ctx, q, in.ID)
		if err != nil {
			return CardPage{}, err
		}
		rows, err := q.CardListTimeline(ctx, dbgen.CardListTimelineParams{
			BoardID: in.ID, UserID: api.UserID(ctx), Filter: api.JSON(in.Filter), FirstDay: first, LastDay: last,
			AfterDay: cardfield.ParseDate(&after.Day), AfterID: after.ID, PageSize: in.FetchLimit(),
		})
		rows, next := api.CutPage(rows, in.PageSize, timelineKeyOf)
		return CardPage{Rev: rev, Cards: api.Map(rows, api.NewCard), NextCursor: next}, err
	}))
}

func timelineKeyOf(row dbgen.CardSummary) datedKey {
	start, due := cmp.Or(row.StartDate, row.DueDate), cmp.Or(row.DueDate, row.StartDate)
	if start == nil {
		return datedKey{ID: row.ID}
	}
	return datedKey{Day: min(start.Format(time.DateOnly), due.Format(time.DateOnly)), ID: row.ID}
}
