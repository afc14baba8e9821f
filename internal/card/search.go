package card

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type searchInput struct {
	api.Paging

	Query string   `query:"q" maxLength:"200" doc:"Words that must all be in one card, comment, note or name, or a card's key, address, number or old key"`
	Kinds []string `query:"in" default:"card" enum:"card,comment,note,file" maxItems:"4" doc:"What to search. Files are found by name."`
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

type SearchPage struct {
	Hits       []SearchHit   `json:"hits" doc:"Best first"`
	Cards      []LocatedCard `json:"cards" doc:"The hits that are cards, in full and in the same order"`
	NextCursor *string       `json:"next_cursor"`
}

type SearchHit struct {
	Kind      string     `json:"kind" enum:"card,comment,note,file"`
	ID        int64      `json:"id" doc:"Of the card, comment, note or attachment"`
	BoardID   int64      `json:"board_id"`
	BoardName string     `json:"board_name" example:"Platform"`
	CardID    int64      `json:"card_id,omitempty" doc:"The card that it is, or is on"`
	CardKey   string     `json:"card_key,omitempty" example:"WEB-12"`
	NoteID    int64      `json:"note_id,omitempty" doc:"The note that it is, or is on"`
	Archived  bool       `json:"archived" doc:"That card or note is archived"`
	Title     MarkedText `json:"title" doc:"Of that card or note"`
	Excerpt   MarkedText `json:"excerpt" doc:"A line of the text around a match, or the file's name. Empty if only the title or key matches."`
}

type searchKey struct {
	Tier int32
	ID   int64
}

func (h handlers) registerSearch(to *api.API) {
	api.Register(to, "GET /search", api.Doc{
		ID: "searchCards", Tag: tag, Summary: "Search the caller's boards",
		Description: "Ignores letter case and accents, and finds parts of words. The card with that key comes first, then matches by number or old key, " +
			"whole titles, parts of titles, file names, descriptions, notes and comments, the newest first within each. Archived cards and notes are included, and archived boards are not.",
	}, h.search)
	api.Register(to, "GET /cards", api.Doc{
		ID: "lookUpCards", Tag: tag, Summary: "Get cards by id, from any of the caller's boards",
		Description: "For naming parents and other linked cards. Those that the caller may not see are absent.",
	}, func(ctx context.Context, in *lookUpInput) (*api.Reply[SearchResults], error) {
		cards, err := lookUp(ctx, h.db.Queries, in.IDs)
		return api.Answer(SearchResults{Cards: cards}, err)
	})
}

func (h handlers) search(ctx context.Context, in *searchInput) (*api.Reply[SearchPage], error) {
	var after searchKey
	if err := in.ReadCursor(&after); err != nil {
		return nil, err
	}
	query := strings.TrimSpace(in.Query)
	if query == "" {
		return api.Answer(SearchPage{Hits: []SearchHit{}, Cards: []LocatedCard{}}, nil)
	}

	var rows []dbgen.SearchRow
	page, err := postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (page SearchPage, err error) {
		rows, err = q.Search(ctx, dbgen.SearchParams{
			UserID: api.UserID(ctx), Query: query, Kinds: in.Kinds, AfterTier: after.Tier, AfterID: after.ID, PageSize: in.FetchLimit(),
		})
		if err != nil {
			return page, err
		}
		rows, page.NextCursor = api.CutPage(rows, in.PageSize, func(row dbgen.SearchRow) searchKey { return searchKey{row.Tier, row.ID} })
		page.Cards, err = cardsAmong(ctx, q, rows)
		return page, err
	})
	page.Hits = api.Map(rows, func(row dbgen.SearchRow) SearchHit { return newSearchHit(row, query) })
	return api.Answer(page, err)
}

func cardsAmong(ctx context.Context, q *dbgen.Queries, rows []dbgen.SearchRow) ([]LocatedCard, error) {
	var ids []int64
	for _, row := range rows {
		if row.Kind == "card" {
			ids = append(ids, row.ID)
		}
	}
	if len(ids) == 0 {
		return []LocatedCard{}, nil
	}
	cards, err := lookUp(ctx, q, ids)
	slices.SortFunc(cards, func(a, b LocatedCard) int { return cmp.Compare(slices.Index(ids, a.ID), slices.Index(ids, b.ID)) })
	return cards, err
}

func newSearchHit(row dbgen.SearchRow, query string) SearchHit {
	mark := excerpt
	if row.Kind == "file" {
		mark = highlight // a name is not Markdown
	}
	return SearchHit{
		Kind: row.Kind, ID: row.ID, BoardID: row.BoardID, BoardName: row.BoardName, CardID: row.CardID, CardKey: row.CardKey,
		NoteID: row.NoteID, Archived: row.Archived, Title: highlight(row.Title, query), Excerpt: mark(row.Source, query),
	}
}

func lookUp(ctx context.Context, q *dbgen.Queries, ids []int64) ([]LocatedCard, error) {
	rows, err := q.CardLookUp(ctx, dbgen.CardLookUpParams{UserID: api.UserID(ctx), CardIDs: ids})
	return api.Map(rows, newLocatedCard), err
}

func newLocatedCard(row dbgen.CardLookUpRow) LocatedCard {
	summary := row.CardSummary
	return LocatedCard{
		Card: api.NewCard(summary), BoardName: row.BoardName, BoardToday: row.BoardToday.Format(time.DateOnly),
		ColumnName: row.ColumnName, ColumnKind: summary.ColumnKind, ColumnArchived: row.ColumnArchived,
	}
}
