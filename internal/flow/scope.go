package flow

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

// historiesPerQuery bounds the memory that a long range takes.
const historiesPerQuery = 2000

// A scope is the cards that a filter selects, of all that are or were on a board.
type scope struct {
	workflow

	matches map[int64]bool  // nil for every card
	counts  map[place]int64 // of those cards
}

func readScope(ctx context.Context, q *dbgen.Queries, boardID int64, filter api.Filter) (s scope, err error) {
	if s.workflow, err = readWorkflow(ctx, q, boardID); err != nil {
		return s, err
	}
	s.counts = map[place]int64{}
	asked := api.JSON(filter)
	if string(asked) == "{}" {
		for _, c := range s.columns {
			s.counts[place{c, true}], s.counts[place{c, false}] = c.Cards, c.Exits
		}
		return s, nil
	}
	rows, err := q.FlowMatches(ctx, dbgen.FlowMatchesParams{BoardID: boardID, UserID: api.UserID(ctx), Filter: asked})
	s.matches = map[int64]bool{}
	for _, row := range rows {
		s.counts[place{s.byID[row.ColumnID], row.Live}] = int64(len(row.CardIDs))
		for _, id := range row.CardIDs {
			s.matches[id] = true
		}
	}
	return s, err
}

// count is of the cards whose place is chosen.
func (s scope) count(chosen func(place) bool) (cards int64) {
	for place, there := range s.counts {
		if chosen(place) {
			cards += there
		}
	}
	return cards
}

func (s scope) blockedSince(ctx context.Context, q *dbgen.Queries, since time.Time) ([]int64, error) {
	return q.FlowCardsBlockedSince(ctx, dbgen.FlowCardsBlockedSinceParams{BoardID: s.board.ID, ColumnIDs: s.columnIDs(inSight(todo, doing)), Since: since})
}

// A detail says how much of a history is read.
type detail int

const (
	visitsOnly detail = iota
	withHolds
)

// eachHistory gives each of the cards that is in the scope once, in order of id.
func (s scope) eachHistory(ctx context.Context, q *dbgen.Queries, cardIDs []int64, wanted detail, use func(history)) error {
	cardIDs = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(cardIDs))), func(id int64) bool { return s.matches != nil && !s.matches[id] })
	hasDoing := slices.ContainsFunc(s.columns, ofKind(doing))
	for some := range slices.Chunk(cardIDs, historiesPerQuery) {
		rows, err := q.FlowVisits(ctx, dbgen.FlowVisitsParams{BoardID: s.board.ID, TimeZone: s.board.TimeZone, CardIDs: some})
		if err != nil {
			return err
		}
		var holds map[int64][]dbgen.FlowHoldsRow
		if wanted == withHolds {
			if holds, err = s.holds(ctx, q, some); err != nil {
				return err
			}
		}
		visits, begin := make([]visit, len(rows)), 0
		for i := range rows {
			visits[i] = visit{FlowVisitsRow: &rows[i], column: s.byID[rows[i].ColumnID]}
			if i+1 < len(rows) && rows[i+1].CardID == rows[i].CardID {
				continue
			}
			h := newHistory(visits[begin : i+1])
			h.holds, h.neverStarted, begin = holds[h.cardID], h.neverStarted || !hasDoing, i+1
			if !h.isPurged() {
				use(h)
			}
		}
	}
	return nil
}

func (w workflow) holds(ctx context.Context, q *dbgen.Queries, cardIDs []int64) (map[int64][]dbgen.FlowHoldsRow, error) {
	rows, err := q.FlowHolds(ctx, dbgen.FlowHoldsParams{BoardID: w.board.ID, CardIDs: cardIDs})
	byCard := map[int64][]dbgen.FlowHoldsRow{}
	for _, row := range rows {
		byCard[row.CardID] = append(byCard[row.CardID], row)
	}
	return byCard, err
}

func (w workflow) facts(ctx context.Context, q *dbgen.Queries, cardIDs []int64) (map[int64]dbgen.FlowCardFactsRow, error) {
	rows, err := q.FlowCardFacts(ctx, dbgen.FlowCardFactsParams{BoardID: w.board.ID, TimeZone: w.board.TimeZone, CardIDs: cardIDs})
	byCard := map[int64]dbgen.FlowCardFactsRow{}
	for _, row := range rows {
		byCard[row.CardID] = row
	}
	return byCard, err
}

// keyOf is empty for a card that has left the board, and so has no number.
func (w workflow) keyOf(number int64) string {
	if number == 0 {
		return ""
	}
	return fmt.Sprint(w.board.Key, "-", number)
}
