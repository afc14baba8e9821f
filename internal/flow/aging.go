package flow

import (
	"cmp"
	"context"
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type AgingCard struct {
	CardID   int64  `json:"card_id"`
	Number   int64  `json:"number"`
	Key      string `json:"key" example:"WEB-12"`
	Title    string `json:"title"`
	ColumnID int64  `json:"column_id"`
	AgeDays  *int32 `json:"age_days" doc:"Null if an import lacked the card's start"`
}

// An age is that of a card in progress, or 0 days if its start is not known.
type age struct {
	cardID int64
	column *column
	days   int32
}

// ages are of the cards in progress, oldest first.
func (s scope) ages(ctx context.Context, q *dbgen.Queries) (ages []age, _ error) {
	ids, err := q.FlowCardsIn(ctx, s.columnIDs(inSight(doing)))
	if err != nil {
		return nil, err
	}
	err = s.eachHistory(ctx, q, ids, visitsOnly, func(h history) { ages = append(ages, age{h.cardID, h.column, h.daysUntil(s.board.Today)}) })
	slices.SortStableFunc(ages, func(a, b age) int { return cmp.Compare(b.days, a.days) })
	return ages, err
}

func (s scope) aging(ctx context.Context, q *dbgen.Queries, ages []age) ([]AgingCard, error) {
	facts, err := s.facts(ctx, q, api.Map(ages, func(a age) int64 { return a.cardID }))
	return api.Map(ages, func(a age) AgingCard {
		card := facts[a.cardID]
		return AgingCard{CardID: a.cardID, Number: card.Number, Key: s.keyOf(card.Number), Title: card.Title, ColumnID: a.column.ID, AgeDays: api.OrNull(a.days)}
	}), err
}
