package flow

import (
	"context"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type OldCards struct {
	P85Days   *int32    `json:"p85_days" example:"13" doc:"Of the board's whole history. Null, with no cards, until 5 have a cycle time."`
	Cards     []OldCard `json:"cards" doc:"Oldest first; at most 2,000"`
	ColumnIDs []int64   `json:"column_ids" doc:"The doing columns. A card that moves out of them is no longer old."`
}

type OldCard struct {
	CardID  int64 `json:"card_id"`
	AgeDays int32 `json:"age_days" example:"15"`
}

// Everyone who opens a board asks for its old cards, and ages change only by the day,
// so a large board's answer is cached for a while.
const (
	largeBoard = 10_000
	cacheTTL   = 10 * time.Minute
)

type cachedOldCards struct {
	OldCards

	until time.Time
}

// Finding old cards reads the board's whole history, so it is an operation of its own, and not part of reading a board
// or a card.
func (h handlers) registerOldCards(to *api.API) {
	api.Register(to, "GET /boards/{id}/old-cards", api.Doc{
		ID: "listOldCards", Tag: tag, Summary: "List the cards in progress that are older than 85% of cycle times",
		Description: "For a board that has had 10,000 cards, the answer may be ten minutes old.",
	}, h.oldCards)
}

func (h handlers) oldCards(ctx context.Context, in *api.PathID) (*api.Reply[OldCards], error) {
	if _, err := requireBoard(ctx, h.db.Queries, in.ID); err != nil {
		return nil, err
	}
	if old, ok := h.cachedFor(in.ID); ok {
		return api.Answer(old, nil)
	}
	return api.Answer(readHistory(ctx, h, func(ctx context.Context, q *dbgen.Queries) (OldCards, error) {
		if old, ok := h.cachedFor(in.ID); ok { // someone ahead in the queue has just read it
			return old, nil
		}
		large, err := q.FlowBoardIsLarge(ctx, dbgen.FlowBoardIsLargeParams{BoardID: in.ID, Cards: largeBoard})
		if err != nil {
			return OldCards{}, api.OrNotFound(err, "board")
		}
		old, err := readOldCards(ctx, q, in.ID)
		if err == nil && large {
			h.oldCardsCache.Store(in.ID, cachedOldCards{old, time.Now().Add(cacheTTL)})
		}
		return old, err
	}))
}

func (h handlers) cachedFor(boardID int64) (OldCards, bool) {
	value, _ := h.oldCardsCache.Load(boardID)
	cached, _ := value.(cachedOldCards)
	return cached.OldCards, time.Now().Before(cached.until)
}

func readOldCards(ctx context.Context, q *dbgen.Queries, boardID int64) (OldCards, error) {
	usual, err := q.FlowUsualDays(ctx, boardID)
	if err != nil || usual == 0 {
		return OldCards{Cards: []OldCard{}, ColumnIDs: []int64{}}, err
	}
	columnIDs, err := q.FlowDoingColumns(ctx, boardID)
	if err != nil {
		return OldCards{}, err
	}
	rows, err := q.FlowOldCards(ctx, dbgen.FlowOldCardsParams{BoardID: boardID, Days: usual, Most: maxCards})
	cards := api.Map(rows, func(row dbgen.FlowOldCardsRow) OldCard { return OldCard(row) })
	return OldCards{P85Days: &usual, Cards: cards, ColumnIDs: columnIDs}, err
}
