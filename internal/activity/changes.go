package activity

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type ChangedCards struct {
	Rev        int64      `json:"rev" example:"41" doc:"On the last page, the next since"`
	Epoch      string     `json:"epoch" example:"5f3a9c1e7b2d4086" doc:"Which history of the database that revision belongs to"`
	Cards      []api.Card `json:"cards" doc:"As they are now, archived ones too"`
	GoneIDs    []int64    `json:"gone_ids" doc:"Cards that were deleted, or moved to another board"`
	NextCursor *string    `json:"next_cursor"`
}

type changesInput struct {
	api.PathID
	api.Paging

	Since int64  `query:"since" minimum:"0" doc:"The rev of the last run's last page, or 0 for every card"`
	Epoch string `query:"epoch" maxLength:"200" doc:"The epoch that came with since. If the history may have changed, the answer is 409."`
}

// changesKey is a place in the record or, when every card is listed, the last card and the revision at the start.
type changesKey struct {
	Since int64
	All   bool
	After place
}

var errHistoryChanged = api.NewProblem(http.StatusConflict, "history_changed",
	"The board's history is not the one that this revision came from, as after a restore or a failover. Start again with since=0.")

func (h handlers) registerChanges(to *api.API) {
	api.Register(to, "GET /boards/{id}/changes", api.Doc{
		ID: "listChangedCards", Tag: tag, Summary: "List the cards that changed after a revision", Errors: []int{http.StatusConflict},
		Description: "Follow the pages to the end, and keep the last one's `rev`. A card comes once, unless it changes again meanwhile. " +
			"After a change that shows in very many cards, such as a new key for the board, every card comes.",
	}, h.changes)
}

func (h handlers) changes(ctx context.Context, in *changesInput) (*api.Reply[ChangedCards], error) {
	key := changesKey{Since: in.Since, After: place{Rev: in.Since + 1}}
	if err := in.ReadCursor(&key); err != nil {
		return nil, err
	}
	if key.Since != in.Since {
		return nil, api.ErrBadCursor
	}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (ChangedCards, error) {
		rev, err := api.RequireBoard(ctx, q, in.ID)
		if err != nil {
			return ChangedCards{}, err
		}
		record, err := q.ChangesGetExtent(ctx, in.ID)
		if err != nil {
			return ChangedCards{}, err
		}
		if in.Since > rev || in.Cursor != "" && key.After.Rev > rev || in.Epoch != "" && in.Epoch != record.Epoch {
			return ChangedCards{}, errHistoryChanged
		}
		everyCard := changesKey{Since: in.Since, All: true, After: place{Rev: rev}}
		if in.Since == 0 && in.Cursor == "" {
			key = everyCard
		}
		page, err := readChanges(ctx, q, in, key)
		page.Epoch, page.Rev = record.Epoch, rev
		if key.All {
			page.Rev = key.After.Rev // cards on earlier pages may have changed since
		} else if in.Since < record.RecordedAfter {
			// The record does not name every card that changed, so it is read only for those that are gone, and all cards follow.
			page.Cards = []api.Card{}
			page.NextCursor = cmp.Or(page.NextCursor, new(api.EncodeCursor(everyCard)))
		}
		if page.NextCursor != nil {
			page.Rev = in.Since // so that a script that stops here misses nothing
		}
		return page, err
	}))
}

// readChanges fills in a page's cards, gone ids and cursor.
func readChanges(ctx context.Context, q *dbgen.Queries, in *changesInput, key changesKey) (page ChangedCards, err error) {
	places, err := findChanges(ctx, q, in, key)
	if err != nil {
		return page, err
	}
	places, page.NextCursor = api.CutPage(places, in.PageSize, func(last place) changesKey { return changesKey{key.Since, key.All, last} })

	ids := api.Map(places, func(p place) int64 { return p.Card })
	rows, err := q.ChangesGetCards(ctx, dbgen.ChangesGetCardsParams{BoardID: in.ID, CardIDs: ids})
	page.Cards = api.Map(rows, api.NewCard)
	page.GoneIDs = slices.DeleteFunc(ids, func(id int64) bool {
		return slices.ContainsFunc(page.Cards, func(card api.Card) bool { return card.ID == id })
	})
	return page, err
}

func findChanges(ctx context.Context, q *dbgen.Queries, in *changesInput, key changesKey) ([]place, error) {
	after := key.After
	if key.All {
		ids, err := q.ChangesListAll(ctx, dbgen.ChangesListAllParams{BoardID: in.ID, AfterID: after.Card, PageSize: in.FetchLimit()})
		return api.Map(ids, func(id int64) place { return place{Rev: after.Rev, Card: id} }), err
	}
	rows, err := q.ChangesListAfter(ctx, dbgen.ChangesListAfterParams{
		BoardID: in.ID, Rev: after.Rev, Command: after.Command, CardID: after.Card, PageSize: in.FetchLimit(),
	})
	return api.Map(rows, func(row dbgen.ChangesListAfterRow) place { return place{row.Rev, row.Command, row.CardID} }), err
}
