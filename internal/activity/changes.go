package activity

import (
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
	After place
}

var errHistoryChanged = api.NewProblem(http.StatusConflict, "history_changed",
	"The board's history is not the one that this revision came from, as after a restore or a failover. Start again with since=0.")

func (h handlers) registerChanges(to *api.API) {
	api.Register(to, "GET /boards/{id}/changes", api.Doc{
		ID: "listChangedCards", Tag: tag, Summary: "List the cards that changed after a revision", Errors: []int{http.StatusConflict},
		Description: "Follow the pages to the end, and keep the last one's `rev`. A card comes once, unless it changes again meanwhile.",
	}, h.changes)
}

func (h handlers) changes(ctx context.Context, in *changesInput) (*api.Reply[ChangedCards], error) {
	key := changesKey{Since: in.Since}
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
		if max(in.Since, key.After.Rev) > rev || in.Epoch != "" && in.Epoch != record.Epoch {
			return ChangedCards{}, errHistoryChanged
		}
		find := findChanged
		if in.Since == 0 || in.Since < record.RecordedAfter {
			find = findAll
		}
		places, through, err := find(ctx, q, in, key.After, rev)
		if err != nil {
			return ChangedCards{}, err
		}
		page := ChangedCards{Rev: through, Epoch: record.Epoch}
		places, page.NextCursor = api.CutPage(places, in.PageSize, func(last place) changesKey { return changesKey{in.Since, last} })
		if page.NextCursor != nil {
			page.Rev = in.Since // so that a script that stops here misses nothing
		}

		ids := api.Map(places, func(p place) int64 { return p.Card })
		rows, err := q.ChangesGetCards(ctx, dbgen.ChangesGetCardsParams{BoardID: in.ID, CardIDs: ids})
		page.Cards = api.Map(rows, api.NewCard)
		page.GoneIDs = slices.DeleteFunc(ids, func(id int64) bool {
			return slices.ContainsFunc(page.Cards, func(card api.Card) bool { return card.ID == id })
		})
		return page, err
	}))
}

// findAll returns the board's next cards, and the revision that the caller will have reached if they are the last.
func findAll(ctx context.Context, q *dbgen.Queries, in *changesInput, after place, rev int64) ([]place, int64, error) {
	// Cards on earlier pages may change meanwhile, so the next run starts from the first page's revision.
	if in.Cursor != "" {
		rev = after.Rev
	}
	ids, err := q.ChangesListAll(ctx, dbgen.ChangesListAllParams{BoardID: in.ID, AfterID: after.Card, PageSize: in.FetchLimit()})
	return api.Map(ids, func(id int64) place { return place{Rev: rev, Card: id} }), rev, err
}

// findChanged is findAll for the cards that the record names.
func findChanged(ctx context.Context, q *dbgen.Queries, in *changesInput, after place, rev int64) ([]place, int64, error) {
	if in.Cursor == "" {
		after = place{Rev: in.Since + 1}
	}
	rows, err := q.ChangesListAfter(ctx, dbgen.ChangesListAfterParams{
		BoardID: in.ID, Rev: after.Rev, Command: after.Command, CardID: after.Card, PageSize: in.FetchLimit(),
	})
	return api.Map(rows, func(row dbgen.ChangesListAfterRow) place { return place{row.Rev, row.Command, row.CardID} }), rev, err
}
