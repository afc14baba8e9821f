package card

import (
	"context"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type viewInput struct {
	api.PathID
	api.PageSize
	Listing
	CountLimit
}

// CountLimit is the query parameter that lets counting stop early.
type CountLimit struct {
	CountUpTo int32 `query:"count_up_to" minimum:"1" maximum:"10000" doc:"Count no further than this in a column, so that this number means “at least”. A q of one or two common letters is then quick on a large board."`
}

func (l CountLimit) cut(count int64) int64 {
	if l.CountUpTo == 0 {
		return count
	}
	return min(count, int64(l.CountUpTo))
}

type BoardView struct {
	Rev     int64        `json:"rev" example:"41"`
	Board   api.Board    `json:"board"`
	Columns []ColumnView `json:"columns"`
}

type ColumnView struct {
	ID         int64      `json:"id" example:"2"`
	Name       string     `json:"name" example:"Doing"`
	Kind       string     `json:"kind" enum:"todo,doing,done,dropped"`
	Count      int64      `json:"count" example:"3" doc:"All the cards that pass the filters, not only this page. At most count_up_to, if that was given."`
	Cards      []api.Card `json:"cards"`
	NextCursor *string    `json:"next_cursor" doc:"For listColumnCards; null if these are all the cards"`
}

func registerView(to *api.API, db *postgres.DB) {
	api.Register(to, "GET /boards/{id}/view", api.Doc{
		ID: "viewBoard", Tag: tag, Summary: "Open a board", Description: "The board and each column's first page, from one snapshot.",
		Responses: map[string]*huma.Response{
			"200": {Description: "OK", Content: map[string]*huma.MediaType{"application/json": {Schema: api.SchemaOf[BoardView](to)}}},
		},
	}, newSharedViews(db).open)
}

// readView must be in a transaction. Its members may lack the caller.
func readView(ctx context.Context, q *dbgen.Queries, in *viewInput) (BoardView, error) {
	board, err := api.ReadBoardWithoutMembers(ctx, q, in.ID)
	if err != nil {
		return BoardView{}, err
	}
	counts, pages, err := readFirstPages(ctx, q, in.CountLimit, dbgen.CardListFirstPagesParams{
		BoardID: in.ID, UserID: api.UserID(ctx), Filter: api.JSON(in.Filter), Sort: string(in.Sort), PageSize: in.FetchLimit(),
	})
	if err != nil {
		return BoardView{}, err
	}
	columns := make([]ColumnView, len(board.Columns))
	for i, column := range board.Columns {
		cards, next, err := cutCards(ctx, q, pages[column.ID], in.PageSize, in.Sort)
		if err != nil {
			return BoardView{}, err
		}
		columns[i] = ColumnView{ID: column.ID, Name: column.Name, Kind: column.Kind, Count: counts[column.ID], Cards: cards, NextCursor: next}
	}
	board.Members, board.MoreMembers, err = readViewMembers(ctx, q, in.ID, columns)
	return BoardView{Rev: board.Rev, Board: board, Columns: columns}, err
}

// readViewMembers leaves out most of a large team, but nobody who is needed to draw the columns.
func readViewMembers(ctx context.Context, q *dbgen.Queries, boardID int64, columns []ColumnView) (members []api.Member, more bool, err error) {
	needed := []int64{}
	for _, column := range columns {
		for _, card := range column.Cards {
			needed = append(needed, card.AssigneeIDs...)
		}
	}
	slices.Sort(needed)
	rows, err := q.MemberListForView(ctx, dbgen.MemberListForViewParams{BoardID: boardID, UserIDs: slices.Compact(needed)})
	members = api.Map(rows, func(row dbgen.MemberListForViewRow) api.Member { return api.NewMember(row.MemberProfile) })
	return members, len(rows) > 0 && rows[0].Crowded, err
}

// readFirstPages counts first, so as not to search columns in which nothing matches.
func readFirstPages(
	ctx context.Context, q *dbgen.Queries, limit CountLimit, ask dbgen.CardListFirstPagesParams,
) (map[int64]int64, map[int64][]dbgen.CardSummary, error) {
	counted, err := q.CardCount(ctx, dbgen.CardCountParams{BoardID: ask.BoardID, UserID: ask.UserID, Filter: ask.Filter, Most: limit.CountUpTo})
	if err != nil {
		return nil, nil, err
	}
	counts := map[int64]int64{}
	for _, row := range counted {
		if row.Cards > 0 {
			counts[row.ColumnID] = limit.cut(row.Cards)
			if row.Stopped {
				row.Cards = 0 // which first_page_ids takes as not known
			}
			ask.ColumnIDs, ask.Matches = append(ask.ColumnIDs, row.ColumnID), append(ask.Matches, row.Cards)
		}
	}

	rows, err := q.CardListFirstPages(ctx, ask)
	pages := map[int64][]dbgen.CardSummary{}
	for _, row := range rows {
		pages[row.ColumnID] = append(pages[row.ColumnID], row)
	}
	return counts, pages, err
}
