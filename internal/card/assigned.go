package card

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type AssignedPage struct {
	Cards      []LocatedCard `json:"cards"`
	NextCursor *string       `json:"next_cursor"`
}

type assignedKey struct {
	pageKey

	Finished bool
}

func (h handlers) registerAssigned(to *api.API) {
	api.Register(to, "GET /me/cards", api.Doc{
		ID: "listMyCards", Tag: tag, Summary: "List the cards assigned to the caller",
		Description: "Across boards: unfinished cards first, then by due date.",
	}, h.assigned)
}

func (h handlers) assigned(ctx context.Context, in *api.Paging) (*api.Reply[AssignedPage], error) {
	after := assignedKey{pageKey: pageKey{Sort: "due"}}
	if err := in.ReadCursor(&after); err != nil || in.Cursor != "" && (after.Sort != "due" || !after.wellFormed()) {
		return nil, api.ErrBadCursor
	}
	rows, err := h.db.CardListAssigned(ctx, dbgen.CardListAssignedParams{
		UserID: api.UserID(ctx), AfterFinished: after.Finished, AfterDue: after.Value, AfterID: after.ID, PageSize: in.FetchLimit(),
	})
	rows, next := api.CutPage(rows, in.PageSize, func(row dbgen.CardListAssignedRow) assignedKey {
		key, _ := pageKeyOf(ctx, h.db.Queries, row.CardSummary, "due") // only a sort by a custom field can fail
		kind := row.CardSummary.ColumnKind
		return assignedKey{key, kind == "done" || kind == "dropped"}
	})
	cards := api.Map(rows, func(row dbgen.CardListAssignedRow) LocatedCard { return newLocatedCard(dbgen.CardLookUpRow(row)) })
	return api.Answer(AssignedPage{Cards: cards, NextCursor: next}, err)
}
