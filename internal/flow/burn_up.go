package flow

import (
	"context"
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type BurnUp struct {
	Scope     []int64    `json:"scope" doc:"Cards that had arrived by the end of each of the days, less those since dropped or withdrawn"`
	Done      []int64    `json:"done" doc:"Those of them that had finished"`
	Remaining int64      `json:"remaining" doc:"Cards unfinished now, whatever the days"`
	Odds      []DateOdds `json:"odds" doc:"When those will be done, at 50, 85 and 95%. Empty with none, or with too little history."`
}

func newBurnUp(p period, remaining int64) BurnUp {
	return BurnUp{Scope: make([]int64, p.days()), Done: make([]int64, p.days()), Remaining: remaining}
}

// add takes two lines of a board's cumulative flow: the first stage's, and the first done stage's.
func (b *BurnUp) add(stages []Stage) {
	if len(stages) > 0 {
		addDaily(b.Scope, stages[0].Arrived)
	}
	if i := slices.IndexFunc(stages, func(s Stage) bool { return s.Kind == done }); i >= 0 {
		addDaily(b.Done, stages[i].Arrived)
	}
}

// addDaily adds counts for days that end on the same day as those of sums, and begin no earlier.
func addDaily(sums, counts []int64) {
	for i, count := range counts {
		sums[len(sums)-len(counts)+i] += count
	}
}

type CardBurnUp struct {
	BurnUp

	Days        []string `json:"days" doc:"The dates asked for, less any before the first card of the card's board or after today"`
	HiddenCards int64    `json:"hidden_cards" doc:"Unfinished descendants on boards that the caller cannot see. Those boards are left out."`
}

type cardBurnUpInput struct {
	api.PathID
	Range
}

func (h handlers) registerCardBurnUp(to *api.API) {
	api.Register(to, "GET /cards/{id}/burn-up", api.Doc{
		ID: "getCardBurnUp", Tag: tag, Summary: "Get how many of a card's descendants there were, and were done, on each day",
		Description: "A descendant counts from when it came to the board where it is. The odds are those of the card's forecast.",
	}, h.cardBurnUp)
}

func (h handlers) cardBurnUp(ctx context.Context, in *cardBurnUpInput) (*api.Reply[CardBurnUp], error) {
	var under tree
	burnUp, err := readHistory(ctx, h, func(ctx context.Context, q *dbgen.Queries) (none CardBurnUp, err error) {
		if err := api.RequireCard(ctx, q, in.ID); err != nil {
			return none, err
		}
		boardID, err := q.FlowBoardOfCard(ctx, in.ID)
		if err != nil {
			return none, err
		}
		w, err := readWorkflow(ctx, q, boardID)
		if err != nil {
			return none, err
		}
		p, err := in.period(ctx, q, w.board)
		if err != nil {
			return none, err
		}
		if under, err = readTree(ctx, q, in.ID, paces{}); err != nil {
			return none, err
		}
		return under.burnUp(ctx, q, p)
	})
	if err == nil {
		burnUp.Odds = oddsOfAll(under.parts)
	}
	return api.Answer(burnUp, err)
}

func (t tree) burnUp(ctx context.Context, q *dbgen.Queries, p period) (CardBurnUp, error) {
	burnUp := CardBurnUp{BurnUp: newBurnUp(p, t.unfinished), Days: p.dates(), HiddenCards: t.hidden}
	for _, board := range t.boards {
		s, err := readScope(ctx, q, board.BoardID, api.Filter{})
		if err != nil {
			return burnUp, err
		}
		stages := newStageTally(s.workflow, p)
		if err := s.eachHistory(ctx, q, board.CardIDs, visitsOnly, stages.add); err != nil {
			return burnUp, err
		}
		burnUp.add(stages.result())
	}
	return burnUp, nil
}
