package flow

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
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

// This reads the board's whole history, so it is no part of opening a board, nor of a card.
func (h handlers) registerOldCards(to *api.API) {
	api.Register(to, "GET /boards/{id}/old-cards", api.Doc{
		ID: "listOldCards", Tag: tag, Summary: "List the cards in progress that are older than 85% of cycle times",
	}, h.oldCards)
}

func (h handlers) oldCards(ctx context.Context, in *api.PathID) (*api.Reply[OldCards], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (OldCards, error) {
		if _, err := requireBoard(ctx, q, in.ID); err != nil {
			return OldCards{}, err
		}
		usual, err := q.FlowUsualDays(ctx, in.ID)
		if err != nil || usual == 0 {
			return OldCards{Cards: []OldCard{}, ColumnIDs: []int64{}}, err
		}
		columnIDs, err := q.FlowDoingColumns(ctx, in.ID)
		if err != nil {
			return OldCards{}, err
		}
		rows, err := q.FlowOldCards(ctx, dbgen.FlowOldCardsParams{BoardID: in.ID, Days: usual, Most: maxCards})
		cards := api.Map(rows, func(row dbgen.FlowOldCardsRow) OldCard { return OldCard(row) })
		return OldCards{P85Days: &usual, Cards: cards, ColumnIDs: columnIDs}, err
	}))
}
