package card

import (
	"context"
	"strconv"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type pageInput struct {
	api.PathID
	api.Paging
	Filter
}

type CardPage struct {
	Rev        int64      `json:"rev" example:"41"`
	Cards      []api.Card `json:"cards"`
	NextCursor *string    `json:"next_cursor" doc:"Null on the last page"`
}

// pageKey is where a page ended. Value is a literal of the sort's SQL type.
type pageKey struct {
	Sort  string
	Value *string
	ID    *int64
}

func (k pageKey) wellFormed() bool {
	if k.Value == nil || k.ID == nil {
		return false
	}
	var err error
	switch value := *k.Value; {
	case k.Sort == "manual":
		_, err = strconv.ParseInt(value, 10, 64)
	case k.Sort == "created":
		_, err = time.Parse(time.RFC3339, value)
	case k.Sort == "due" && value != "infinity":
		_, err = time.Parse(time.DateOnly, value)
	}
	return err == nil
}

func (h handlers) registerPage(to *api.API) {
	api.Register(to, "GET /columns/{id}/cards", api.Doc{ID: "listColumnCards", Tag: tag, Summary: "Page through a column"}, h.page)
}

func (h handlers) page(ctx context.Context, in *pageInput) (*api.Reply[CardPage], error) {
	after := pageKey{Sort: in.Sort}
	if err := in.ReadCursor(&after); err != nil || after.Sort != in.Sort || in.Cursor != "" && !after.wellFormed() {
		return nil, api.ErrBadCursor
	}
	filter, err := in.forSQL(ctx)
	if err != nil {
		return nil, err
	}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (CardPage, error) {
		column, err := q.ColumnGet(ctx, dbgen.ColumnGetParams{ColumnID: in.ID, UserID: api.UserID(ctx)})
		if err != nil {
			return CardPage{}, api.OrNotFound(err, "column")
		}
		rows, err := q.CardListPages(ctx, dbgen.CardListPagesParams{
			BoardID: column.Column.BoardID, ColumnIDs: []int64{in.ID}, Filter: filter, Sort: in.Sort,
			AfterKey: after.Value, AfterID: after.ID, PageSize: in.Probe(),
		})
		cards, next := cutCards(rows, in.PageSize, in.Sort)
		return CardPage{Rev: column.Rev, Cards: cards, NextCursor: next}, err
	}))
}

func cutCards(rows []dbgen.CardSummary, size api.PageSize, sort string) (cards []api.Card, next *string) {
	rows, next = api.CutPage(rows, size, func(row dbgen.CardSummary) pageKey {
		return pageKey{Sort: sort, Value: new(sortValue(row, sort)), ID: &row.ID}
	})
	return api.Map(rows, api.NewCard), next
}

func sortValue(row dbgen.CardSummary, sort string) string {
	switch sort {
	case "due":
		if row.DueDate == nil {
			return "infinity"
		}
		return row.DueDate.Format(time.DateOnly)
	case "created":
		return row.CreatedAt.Format(time.RFC3339Nano)
	case "title":
		return row.TitleKey
	}
	return strconv.FormatInt(row.Position, 10)
}
