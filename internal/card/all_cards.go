package card

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type allCardsInput struct {
	api.Paging
	api.BoardChoice
	api.Filter

	Sort api.Sort `query:"sort" default:"due" doc:"due, priority, created, updated or title. A leading minus reverses it."`
}

type labelNamesInput struct {
	api.PageSize
	api.BoardChoice

	Query string `query:"q" maxLength:"200" doc:"Part of a name"`
}

type AllCardsPage struct {
	Cards      []LocatedCard `json:"cards"`
	People     []api.Person  `json:"people" doc:"The assignees of these cards, and those in the filter who share a board with the caller"`
	NextCursor *string       `json:"next_cursor" doc:"Null on the last page"`
}

type LabelNames struct {
	Names []string `json:"names"`
}

func (h handlers) registerAllCards(to *api.API) {
	api.Register(to, "GET /all-cards", api.Doc{
		ID: "listAllCards", Tag: tag, Summary: "List cards across the caller's boards",
		Description: "Takes a board's filters, except label, parent, column, field and lane. Each board counts days in its own time zone. " +
			"Archived boards, columns and cards are left out.",
	}, h.allCards)
	api.Register(to, "GET /all-cards/labels", api.Doc{
		ID: "listAllCardsLabels", Tag: tag, Summary: "Find the names of labels across the caller's boards",
	}, h.labelNames)
}

func chosenBoards(ctx context.Context, q *dbgen.Queries, choice api.BoardChoice) ([]int64, error) {
	return q.AllCardsBoards(ctx, dbgen.AllCardsBoardsParams{UserID: api.UserID(ctx), Choice: api.JSON(choice)})
}

func (h handlers) allCards(ctx context.Context, in *allCardsInput) (*api.Reply[AllCardsPage], error) {
	after, err := readPageKey(in.Paging, in.Sort)
	if err := cmp.Or(api.CheckAcrossBoards(in.Filter, in.Sort), err); err != nil {
		return nil, err
	}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (page AllCardsPage, err error) {
		boardIDs, err := chosenBoards(ctx, q, in.BoardChoice)
		if err != nil {
			return page, err
		}
		rows, err := q.AllCardsPage(ctx, dbgen.AllCardsPageParams{
			BoardIDs: boardIDs, UserID: api.UserID(ctx), Filter: api.JSON(in.Filter), Sort: string(in.Sort),
			AfterKey: after.Value, AfterID: after.ID, PageSize: in.FetchLimit(),
		})
		if err != nil {
			return page, err
		}
		rows, page.NextCursor = api.CutPage(rows, in.PageSize, func(row dbgen.AllCardsPageRow) pageKey {
			key, _ := pageKeyOf(ctx, q, row.CardSummary, in.Sort) // only a sort by a custom field can fail
			return key
		})
		page.Cards = api.Map(rows, func(row dbgen.AllCardsPageRow) LocatedCard { return newLocatedCard(dbgen.CardLookUpRow(row)) })
		page.People, err = readPeople(ctx, q, page.Cards, in.Assignees)
		return page, err
	}))
}

func readPeople(ctx context.Context, q *dbgen.Queries, cards []LocatedCard, named []api.UserOrNone) ([]api.Person, error) {
	var ids []int64
	for _, card := range cards {
		ids = append(ids, card.AssigneeIDs...)
	}
	for _, value := range named {
		if id, err := strconv.ParseInt(string(value), 10, 64); err == nil {
			ids = append(ids, id)
		}
	}
	rows, err := q.AllCardsPeople(ctx, dbgen.AllCardsPeopleParams{ReaderID: api.UserID(ctx), UserIDs: ids})
	return api.Map(rows, func(row dbgen.AllCardsPeopleRow) api.Person { return api.Person(row) }), err
}

func (h handlers) labelNames(ctx context.Context, in *labelNamesInput) (*api.Reply[LabelNames], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (LabelNames, error) {
		boardIDs, err := chosenBoards(ctx, q, in.BoardChoice)
		if err != nil {
			return LabelNames{}, err
		}
		names, err := q.AllCardsLabels(ctx, dbgen.AllCardsLabelsParams{BoardIDs: boardIDs, Query: strings.TrimSpace(in.Query), RowLimit: in.Limit})
		return LabelNames{names}, err
	}))
}
