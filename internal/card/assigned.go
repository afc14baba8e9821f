package card

import (
	"context"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type AssignedPage struct {
	Cards      []LocatedCard `json:"cards"`
	NextCursor *string       `json:"next_cursor"`
}

type assignedKey struct {
	Closed bool
	Due    time.Time
	ID     int64
}

// endOfTime is later than any real date, and where CardListAssigned sorts a card that has none.
var endOfTime = time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC)

func (h handlers) registerAssigned(to *api.API) {
	api.Register(to, "GET /me/cards", api.Doc{
		ID: "listMyCards", Tag: tag, Summary: "List the cards assigned to the caller",
		Description: "Across boards: unfinished cards first, then by due date.",
	}, h.assigned)
}

func (h handlers) assigned(ctx context.Context, in *api.Paging) (*api.Reply[AssignedPage], error) {
	var after assignedKey
	if err := in.ReadCursor(&after); err != nil {
		return nil, err
	}
	rows, err := h.db.CardListAssigned(ctx, dbgen.CardListAssignedParams{
		UserID: api.UserID(ctx), AfterClosed: after.Closed, AfterDue: after.Due, AfterID: after.ID, PageSize: in.FetchLimit(),
	})
	rows, next := api.CutPage(rows, in.PageSize, func(row dbgen.CardListAssignedRow) assignedKey {
		kind := row.CardSummary.ColumnKind
		key := assignedKey{Closed: kind == "done" || kind == "dropped", Due: endOfTime, ID: row.CardSummary.ID}
		if due := row.CardSummary.DueDate; due != nil {
			key.Due = *due
		}
		return key
	})
	cards := api.Map(rows, func(row dbgen.CardListAssignedRow) LocatedCard { return newLocatedCard(dbgen.CardLookUpRow(row)) })
	return api.Answer(AssignedPage{Cards: cards, NextCursor: next}, err)
}
