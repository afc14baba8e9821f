package card

import (
	"context"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type searchInput struct {
	api.PageSize

	Query string `query:"q" maxLength:"200" doc:"Words that must all be in the title or description, or a card's number"`
}

// LocatedCard is a card shown away from its board.
type LocatedCard struct {
	api.Card

	BoardName  string `json:"board_name" example:"Platform"`
	ColumnName string `json:"column_name" example:"Doing"`
	ColumnKind string `json:"column_kind" enum:"todo,doing,done,dropped"`
}

type SearchResults struct {
	Cards []LocatedCard `json:"cards"`
}

func (h handlers) registerSearch(to *api.API) {
	api.Register(to, "GET /search", api.Doc{
		ID: "searchCards", Tag: tag, Summary: "Search the caller's boards",
		Description: "Ignores letter case and accents, and finds parts of words. Matches by number come first, then matches " +
			"in the title, and the newest first within each. Archived cards are included, and archived boards are not.",
	}, h.search)
}

func (h handlers) search(ctx context.Context, in *searchInput) (*api.Reply[SearchResults], error) {
	query := strings.TrimSpace(in.Query)
	if query == "" {
		return api.Answer(SearchResults{Cards: []LocatedCard{}}, nil)
	}
	rows, err := h.db.CardSearch(ctx, dbgen.CardSearchParams{UserID: api.UserID(ctx), Query: query, PageSize: in.Limit})
	return api.Answer(SearchResults{Cards: api.Map(rows, newLocatedCard)}, err)
}

func newLocatedCard(row dbgen.CardSearchRow) LocatedCard {
	return LocatedCard{Card: api.NewCard(row.CardSummary), BoardName: row.BoardName, ColumnName: row.ColumnName, ColumnKind: row.ColumnKind}
}
