package card

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// descriptionBudget is how many bytes of descriptions end a page early.
const descriptionBudget = 2 << 20

type listInput struct {
	api.PathID
	api.Paging
	api.Filter

	Sort         api.Sort `query:"sort" default:"key" doc:"Any sort of a column's cards but manual"`
	Descriptions bool     `query:"descriptions" doc:"Also give each card's description. A page then ends early once it holds 2 MiB of them."`
}

type CardList struct {
	Rev        int64        `json:"rev" example:"41"`
	Cards      []ListedCard `json:"cards"`
	NextCursor *string      `json:"next_cursor" doc:"Null on the last page"`
}

type ListedCard struct {
	api.Card

	Description *string `json:"description,omitempty" doc:"With descriptions"`
}

func (h handlers) registerList(to *api.API) {
	api.Register(to, "GET /boards/{id}/list", api.Doc{
		ID: "listBoardCards", Tag: tag, Summary: "Page through a board's cards",
		Description: "The cards of all its columns as one list. Archived cards, and those of archived columns, are left out.",
	}, h.list)
}

func (h handlers) list(ctx context.Context, in *listInput) (*api.Reply[CardList], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (list CardList, err error) {
		if list.Rev, err = api.RequireBoard(ctx, q, in.ID); err == nil {
			list.Cards, list.NextCursor, err = in.readPage(ctx, q)
		}
		return list, err
	}))
}

// readPage is for a caller who has checked access in the same snapshot.
func (in *listInput) readPage(ctx context.Context, q *dbgen.Queries) (listed []ListedCard, next *string, err error) {
	if in.Sort == "manual" {
		return nil, nil, api.Invalid("The manual sort orders one column. Choose another sort, or page through each column.")
	}
	after, err := readPageKey(in.Paging, in.Sort)
	if err != nil {
		return nil, nil, err
	}
	rows, err := q.CardListBoard(ctx, dbgen.CardListBoardParams{
		BoardID: in.ID, UserID: api.UserID(ctx), Filter: api.JSON(in.Filter), Sort: string(in.Sort),
		AfterKey: after.Value, AfterID: after.ID, PageSize: in.FetchLimit(),
	})
	if err != nil {
		return nil, nil, err
	}
	return in.cut(ctx, q, rows)
}

// cut makes a page of the rows, with their descriptions if those were asked for.
func (in *listInput) cut(ctx context.Context, q *dbgen.Queries, rows []dbgen.CardSummary) (listed []ListedCard, next *string, err error) {
	size := in.PageSize
	var descriptions []string
	if in.Descriptions {
		ids := api.Map(rows[:min(len(rows), int(size.Limit))], func(row dbgen.CardSummary) int64 { return row.ID })
		descriptions, err = q.CardListDescriptions(ctx, dbgen.CardListDescriptionsParams{CardIDs: ids, Budget: descriptionBudget})
		if err != nil {
			return nil, nil, err
		}
		size.Limit = int32(len(descriptions))
	}
	cards, next, err := cutCards(ctx, q, rows, size, in.Sort)
	listed = api.Map(cards, newListedCard)
	for i := range descriptions {
		listed[i].Description = &descriptions[i]
	}
	return listed, next, err
}

func newListedCard(card api.Card) ListedCard { return ListedCard{Card: card} }
