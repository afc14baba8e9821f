package card

import (
	"context"
	"strings"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type searchInput struct {
	api.PageSize

	Query string `query:"q" maxLength:"200" doc:"Words that must all be in the title or description, or a card's key, number or old key"`
}

type lookUpInput struct {
	IDs []int64 `query:"ids" maxItems:"200"`
}

// LocatedCard is a card shown away from its board.
type LocatedCard struct {
	api.Card

	BoardName      string `json:"board_name" example:"Platform"`
	BoardToday     string `json:"board_today" format:"date" example:"2027-03-12" doc:"In the board's time zone"`
	ColumnName     string `json:"column_name" example:"Doing"`
	ColumnKind     string `json:"column_kind" enum:"todo,doing,done,dropped"`
	ColumnArchived bool   `json:"column_archived" doc:"The card is out of sight until its column is restored"`
}

type SearchResults struct {
	Cards []LocatedCard `json:"cards"`
}

func (h handlers) registerSearch(to *api.API) {
	api.Register(to, "GET /search", api.Doc{
		ID: "searchCards", Tag: tag, Summary: "Search the caller's boards",
		Description: "Ignores letter case and accents, and finds parts of words. The card with that key comes first, then matches by number or old key, then those " +
			"in the title, and the newest first within each. Archived cards are included, and archived boards are not.",
	}, h.search)
	api.Register(to, "GET /cards", api.Doc{
		ID: "lookUpCards", Tag: tag, Summary: "Get cards by id, from any of the caller's boards",
		Description: "For naming parents and other linked cards. Those that the caller may not see are absent.",
	}, func(ctx context.Context, in *lookUpInput) (*api.Reply[SearchResults], error) {
		cards, err := lookUp(ctx, h.db.Queries, in.IDs)
		return api.Answer(SearchResults{Cards: cards}, err)
	})
}

func (h handlers) search(ctx context.Context, in *searchInput) (*api.Reply[SearchResults], error) {
	query := strings.TrimSpace(in.Query)
	if query == "" {
		return api.Answer(SearchResults{Cards: []LocatedCard{}}, nil)
	}
	rows, err := h.db.CardSearch(ctx, dbgen.CardSearchParams{UserID: api.UserID(ctx), Query: query, PageSize: in.Limit})
	return api.Answer(SearchResults{Cards: api.Map(rows, newLocatedCard)}, err)
}

func lookUp(ctx context.Context, q *dbgen.Queries, ids []int64) ([]LocatedCard, error) {
	rows, err := q.CardLookUp(ctx, dbgen.CardLookUpParams{UserID: api.UserID(ctx), CardIDs: ids})
	return api.Map(rows, func(row dbgen.CardLookUpRow) LocatedCard { return newLocatedCard(dbgen.CardSearchRow(row)) }), err
}

func newLocatedCard(row dbgen.CardSearchRow) LocatedCard {
	summary := row.CardSummary
	return LocatedCard{
		Card: api.NewCard(summary), BoardName: row.BoardName, BoardToday: row.BoardToday.Format(time.DateOnly),
		ColumnName: row.ColumnName, ColumnKind: summary.ColumnKind, ColumnArchived: row.ColumnArchived,
	}
}
