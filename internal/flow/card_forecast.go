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

// remaining is some unfinished cards of one board.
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
	under, err := readHistory(ctx, h, func(ctx context.Context, q *dbgen.Queries) (tree, error) {
		if err := api.RequireCard(ctx, q, in.ID); err != nil {
			return tree{}, err
		}
		return readTree(ctx, q, in.ID, paces{})
	})
	if err != nil {
		return nil, err
	}
	return api.Answer(under.forecast(), nil)
}

// A tree is a card's descendants on the caller's boards.
type tree struct {
	boards             []dbgen.FlowDescendantsRow
	parts              []remaining
	unfinished, hidden int64
}

// paces are the last 90 days of the boards that have been read, by id.
type paces map[int64]sample

func (known paces) of(ctx context.Context, q *dbgen.Queries, boardID int64) (sample, error) {
	if pace, ok := known[boardID]; ok {
		return pace, nil
	}
	s, err := readScope(ctx, q, boardID, api.Filter{})
	if err == nil {
		known[boardID], err = s.sample(ctx, q, Range{})
	}
	return known[boardID], err
}

func readTree(ctx context.Context, q *dbgen.Queries, cardID int64, known paces) (t tree, _ error) {
	boards, err := q.FlowDescendants(ctx, dbgen.FlowDescendantsParams{CardID: cardID, UserID: api.UserID(ctx)})
	for _, board := range boards {
		if !board.Visible {
			t.hidden += board.Unfinished
			continue
		}
		if t.boards = append(t.boards, board); board.Unfinished == 0 {
			continue
		}
		pace, err := known.of(ctx, q, board.BoardID)
		if err != nil {
			return t, err
		}
		t.parts, t.unfinished = append(t.parts, remaining{pace, board.Unfinished}), t.unfinished+board.Unfinished
	}
	return t, err
}

func (t tree) forecast() CardForecast {
	return CardForecast{Cards: t.unfinished, HiddenCards: t.hidden, Odds: oddsOfAll(t.parts)}
}

func oddsOfAll(parts []remaining) []DateOdds {
	if len(parts) == 0 {
		return []DateOdds{}
	}
	var today time.Time // the latest of the boards', whose time zones may differ
	slowest := make([]int64, trials)
	for stream, part := range parts {
		if part.cards == 0 || !part.isEnough() {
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
