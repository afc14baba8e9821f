package publiclink

import (
	"context"
	"slices"
	"strconv"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

// These replies name every field that a visitor gets, and embed none of the members' types.

type PublicBoard struct {
	Name    string         `json:"name" example:"Roadmap"`
	Rev     int64          `json:"rev" example:"41"`
	Today   string         `json:"today" format:"date" doc:"In the board's time zone"`
	Columns []PublicColumn `json:"columns"`
}

type PublicColumn struct {
	ID         int64            `json:"id" example:"2"`
	Name       string           `json:"name" example:"Doing"`
	Kind       string           `json:"kind" enum:"todo,doing,done,dropped"`
	Count      int64            `json:"count" example:"3" doc:"All its cards, not only this page"`
	Cards      []api.PublicCard `json:"cards"`
	NextCursor *string          `json:"next_cursor" doc:"For listPublicCards; null if these are all the cards"`
}

type PublicCardPage struct {
	Rev        int64            `json:"rev" example:"41"`
	Cards      []api.PublicCard `json:"cards"`
	NextCursor *string          `json:"next_cursor" doc:"Null on the last page"`
}

type PublicCardDetail struct {
	api.PublicCard

	Description string `json:"description" doc:"GitHub-flavoured Markdown"`
}

type (
	boardInput struct{}
	cardInput  struct{ api.PathID }
	pageInput  struct {
		api.PathID
		api.Paging
	}
)

type pageKey struct {
	Position int64 `json:"position"`
	ID       int64 `json:"public_card"`
}

// firstPage is fixed in size, so that all who open a board can share one read.
var firstPage = api.PageSize{Limit: 50}

func (l *Links) registerBoard(to *api.API) {
	api.Register(to, "GET /public/board", api.Doc{
		ID: "getPublicBoard", Tag: tag, Summary: "Open a board by its public link", ForVisitors: true,
		Description: "Its columns, each with its first 50 cards.",
	}, l.board)
	api.Register(to, "GET /public/columns/{id}/cards", api.Doc{
		ID: "listPublicCards", Tag: tag, Summary: "Page through a column by a public link", ForVisitors: true,
	}, l.page)
	api.Register(to, "GET /public/cards/{id}", api.Doc{
		ID: "getPublicCard", Tag: tag, Summary: "Read a card by a public link", ForVisitors: true,
	}, l.card)
}

func (l *Links) board(ctx context.Context, in *boardInput) (*api.Reply[PublicBoard], error) {
	return api.Answer(visit(ctx, l, api.LinkOf(ctx), *in, func(ctx context.Context, q *dbgen.Queries, board dbgen.PublicBoardGetRow) (PublicBoard, error) {
		columns, err := q.PublicColumnList(ctx, board.ID)
		if err != nil {
			return PublicBoard{}, err
		}
		rows, err := q.PublicCardListPages(ctx, dbgen.PublicCardListPagesParams{
			BoardID: board.ID, ColumnIDs: columnIDs(columns), PageSize: firstPage.FetchLimit(),
		})
		pages := map[int64][]dbgen.PublicCard{}
		for _, row := range rows {
			pages[row.ColumnID] = append(pages[row.ColumnID], row)
		}
		return PublicBoard{
			Name: board.Name, Rev: board.Rev, Today: board.Today.Format(time.DateOnly),
			Columns: api.Map(columns, func(column dbgen.PublicColumnListRow) PublicColumn {
				cards, next := cutCards(pages[column.ID], firstPage)
				return PublicColumn{ID: column.ID, Name: column.Name, Kind: column.Kind, Count: int64(column.CardCount), Cards: cards, NextCursor: next}
			}),
		}, err
	}))
}

func (l *Links) page(ctx context.Context, in *pageInput) (*api.Reply[PublicCardPage], error) {
	var after pageKey
	if err := in.ReadCursor(&after); err != nil {
		return nil, err
	}
	return api.Answer(visit(ctx, l, api.LinkOf(ctx), *in, func(ctx context.Context, q *dbgen.Queries, board dbgen.PublicBoardGetRow) (PublicCardPage, error) {
		columns, err := q.PublicColumnList(ctx, board.ID)
		if err != nil {
			return PublicCardPage{}, err
		}
		if !slices.Contains(columnIDs(columns), in.ID) {
			return PublicCardPage{}, api.NotFound("column")
		}
		ask := dbgen.PublicCardListPagesParams{BoardID: board.ID, ColumnIDs: []int64{in.ID}, PageSize: in.FetchLimit()}
		if in.Cursor != "" {
			ask.AfterPosition, ask.AfterID = new(strconv.FormatInt(after.Position, 10)), &after.ID
		}
		rows, err := q.PublicCardListPages(ctx, ask)
		cards, next := cutCards(rows, in.PageSize)
		return PublicCardPage{Rev: board.Rev, Cards: cards, NextCursor: next}, err
	}))
}

func (l *Links) card(ctx context.Context, in *cardInput) (*api.Reply[PublicCardDetail], error) {
	return api.Answer(visit(ctx, l, api.LinkOf(ctx), *in, func(ctx context.Context, q *dbgen.Queries, board dbgen.PublicBoardGetRow) (PublicCardDetail, error) {
		row, err := q.PublicCardGet(ctx, dbgen.PublicCardGetParams{ID: in.ID, BoardID: board.ID})
		return PublicCardDetail{PublicCard: api.NewPublicCard(row.PublicCard), Description: row.Description}, api.OrNotFound(err, "card")
	}))
}

func columnIDs(columns []dbgen.PublicColumnListRow) []int64 {
	return api.Map(columns, func(column dbgen.PublicColumnListRow) int64 { return column.ID })
}

func cutCards(rows []dbgen.PublicCard, size api.PageSize) (cards []api.PublicCard, next *string) {
	rows, next = api.CutPage(rows, size, func(row dbgen.PublicCard) pageKey { return pageKey{row.Position, row.ID} })
	return api.Map(rows, api.NewPublicCard), next
}
