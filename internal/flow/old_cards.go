package flow

import (
	"context"
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

// usualCards is how many finished cards say what is usual on a board. A number of days would leave a quiet board with none.
const usualCards = 1000

type OldCards struct {
	P85Days   *int32    `json:"p85_days" example:"13" doc:"Of the latest 1,000 cards to finish. Null, with no cards, until 5 of those have a cycle time."`
	Cards     []OldCard `json:"cards" doc:"Oldest first; at most 2,000"`
	ColumnIDs []int64   `json:"column_ids" doc:"The doing columns. A card that moves out of them is no longer old."`
}

type OldCard struct {
	CardID  int64 `json:"card_id"`
	AgeDays int32 `json:"age_days" example:"15"`
}

// Finding old cards reads many cards' histories, so it is an operation of its own, and not part of reading a board or a card.
func (h handlers) registerOldCards(to *api.API) {
	api.Register(to, "GET /boards/{id}/old-cards", api.Doc{
		ID: "listOldCards", Tag: tag, Summary: "List the cards in progress that are older than 85% of cycle times",
	}, h.oldCards)
}

func (h handlers) oldCards(ctx context.Context, in *api.PathID) (*api.Reply[OldCards], error) {
	return api.Answer(readHistory(ctx, h, func(ctx context.Context, q *dbgen.Queries) (OldCards, error) {
		s, err := readScope(ctx, q, in.ID, api.Filter{})
		if err != nil {
			return OldCards{}, err
		}
		usual, old, err := s.oldCards(ctx, q)
		if err != nil || usual == nil {
			return OldCards{Cards: []OldCard{}, ColumnIDs: []int64{}}, err
		}
		cards := api.Map(old[:min(len(old), maxCards)], func(a age) OldCard { return OldCard{a.cardID, a.days} })
		return OldCards{P85Days: usual, Cards: cards, ColumnIDs: s.columnIDs(ofKind(doing))}, nil
	}))
}

// oldCards compares the scope's cards with what is usual on the whole board.
func (s scope) oldCards(ctx context.Context, q *dbgen.Queries) (usualDays *int32, old []age, _ error) {
	ids, err := q.FlowLatestArrivals(ctx, dbgen.FlowLatestArrivalsParams{ColumnIDs: s.columnIDs(ofKind(done)), Most: usualCards})
	if err != nil {
		return nil, nil, err
	}
	latest, err := scope{workflow: s.workflow}.finishes(ctx, q, ids)
	if usualDays = latest.cycleTime().P85Days; err != nil || usualDays == nil {
		return nil, nil, err
	}
	ages, err := s.ages(ctx, q)
	return usualDays, slices.DeleteFunc(ages, func(a age) bool { return a.days <= *usualDays }), err
}
