package flow

import (
	"context"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type CardForecast struct {
	Cards       int64      `json:"cards" example:"7" doc:"Unfinished descendants on the caller's boards"`
	HiddenCards int64      `json:"hidden_cards" doc:"Those on other boards. They are left out, since a forecast would show those boards' pace."`
	Odds        []DateOdds `json:"odds" doc:"At 50, 85 and 95%. Empty with no cards, or if one of their boards has too little history."`
}

// remaining is one board's part of a tree.
type remaining struct {
	sample

	cards int64
}

func (h handlers) registerCardForecast(to *api.API) {
	api.Register(to, "GET /cards/{id}/forecast", api.Doc{
		ID: "getCardForecast", Tag: tag, Summary: "Forecast when a card's unfinished descendants will be done",
		Description: "It supposes that each board does these cards next, at the pace of its last 90 days. A trial ends when the slowest board does.",
	}, h.cardForecast)
}

func (h handlers) cardForecast(ctx context.Context, in *api.PathID) (*api.Reply[CardForecast], error) {
	forecast := CardForecast{Odds: []DateOdds{}}
	parts, err := readHistory(ctx, h, func(ctx context.Context, q *dbgen.Queries) (parts []remaining, err error) {
		if err := api.RequireCard(ctx, q, in.ID); err != nil {
			return nil, err
		}
		boards, err := q.FlowUnfinishedDescendants(ctx, dbgen.FlowUnfinishedDescendantsParams{CardID: in.ID, UserID: api.UserID(ctx)})
		for _, board := range boards {
			if !board.Visible {
				forecast.HiddenCards += board.Cards
				continue
			}
			past, err := Filter{}.sample(ctx, q, board.BoardID)
			if err != nil {
				return nil, err
			}
			forecast.Cards += board.Cards
			parts = append(parts, remaining{past, board.Cards})
		}
		return parts, err
	})
	if err == nil && len(parts) > 0 {
		forecast.Odds = oddsOfAll(parts)
	}
	return api.Answer(forecast, err)
}

func oddsOfAll(parts []remaining) []DateOdds {
	var today time.Time // the latest of the boards', whose time zones may differ
	slowest := make([]int64, trials)
	for stream, part := range parts {
		if !part.isEnough() {
			return []DateOdds{}
		}
		if part.today.After(today) {
			today = part.today
		}
		for trial, days := range part.daysFor(part.cards, stream) {
			slowest[trial] = max(slowest[trial], days)
		}
	}
	return newWhenForecast(today, slowest).Odds
}
