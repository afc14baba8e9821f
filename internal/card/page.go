package card

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type pageInput struct {
	api.PathID
	api.Paging
	Listing
}

type CardPage struct {
	Rev        int64      `json:"rev" example:"41"`
	Cards      []api.Card `json:"cards"`
	NextCursor *string    `json:"next_cursor" doc:"Null on the last page"`
}

func (h handlers) registerPage(to *api.API) {
	api.Register(to, "GET /columns/{id}/cards", api.Doc{ID: "listColumnCards", Tag: tag, Summary: "Page through a column"}, h.page)
}

func (h handlers) page(ctx context.Context, in *pageInput) (*api.Reply[CardPage], error) {
	after, err := readPageKey(in.Paging, in.Sort)
	if err != nil {
		return nil, err
	}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (CardPage, error) {
		column, err := q.ColumnGet(ctx, dbgen.ColumnGetParams{ColumnID: in.ID, UserID: api.UserID(ctx)})
		if err != nil {
			return CardPage{}, api.OrNotFound(err, "column")
		}
		rows, err := q.CardListPage(ctx, dbgen.CardListPageParams{
			BoardID: column.CountedColumn.BoardID, ColumnID: in.ID, UserID: api.UserID(ctx), Filter: api.JSON(in.Filter), Sort: string(in.Sort),
			AfterKey: after.Value, AfterID: after.ID, PageSize: in.FetchLimit(),
		})
		if err != nil {
			return CardPage{}, err
		}
		cards, next, err := cutCards(ctx, q, rows, in.PageSize, in.Sort)
		return CardPage{Rev: column.Rev, Cards: cards, NextCursor: next}, err
	}))
}

func cutCards(ctx context.Context, q *dbgen.Queries, rows []dbgen.CardSummary, size api.PageSize, sort api.Sort) (cards []api.Card, next *string, err error) {
	rows, next = api.CutPage(rows, size, func(row dbgen.CardSummary) (key pageKey) {
		key, err = pageKeyOf(ctx, q, row, sort)
		return key
	})
	return api.Map(rows, api.NewCard), next, err
}
