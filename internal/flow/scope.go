package flow

import (
	"cmp"
	"context"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

const (
	defaultDays = 90
	maxDays     = 3660
)

// Filter is the query parameters that the charts and the forecast share.
type Filter struct {
	From      string  `query:"from" format:"date" doc:"The first day; by default, 89 days before the last. At most ten years are read."`
	To        string  `query:"to" format:"date" doc:"The last day; by default, today"`
	Labels    []int64 `query:"label" maxItems:"100" doc:"Cards with any of these label ids"`
	Assignees []int64 `query:"assignee" maxItems:"100" doc:"Cards assigned to any of these user ids"`
}

// A scope is the days and the cards that a filter selects on a board that the caller may see.
type scope struct {
	board       dbgen.BoardGetRow
	first, last time.Time
	cardIDs     []int64 // nil for every card
}

func (f Filter) scope(ctx context.Context, q *dbgen.Queries, boardID int64) (s scope, err error) {
	if s.board, err = requireBoard(ctx, q, boardID); err != nil {
		return s, err
	}
	if f.From != "" && f.To != "" && f.From > f.To {
		return s, api.Invalid("The range ends before it starts.")
	}
	began, err := q.FlowFirstDay(ctx, boardID)
	if err != nil {
		return s, err
	}
	// Days before the first card, and future days, are cut from the range, or they would count as days of zero
	// throughput.
	if s.last = parseDay(f.To, s.board.Today); s.last.After(s.board.Today) {
		s.last = s.board.Today
	}
	if s.first = parseDay(f.From, s.last.AddDate(0, 0, 1-defaultDays)); s.first.Before(began) {
		s.first = began
	}
	if s.days() > maxDays {
		return s, api.Invalid("The range cannot be longer than ten years.")
	}
	if len(f.Labels)+len(f.Assignees) > 0 {
		if err := q.FlowCheckFilter(ctx, dbgen.FlowCheckFilterParams{BoardID: boardID, LabelIDs: f.Labels, AssigneeIDs: f.Assignees}); err != nil {
			return s, err
		}
		s.cardIDs, err = q.FlowTaggedCards(ctx, dbgen.FlowTaggedCardsParams{BoardID: boardID, LabelIDs: f.Labels, AssigneeIDs: f.Assignees})
	}
	return s, err
}

func requireBoard(ctx context.Context, q *dbgen.Queries, id int64) (dbgen.BoardGetRow, error) {
	board, err := q.BoardGet(ctx, dbgen.BoardGetParams{BoardID: id, UserID: api.UserID(ctx)})
	return board, api.OrNotFound(err, "board")
}

// days is 0 for a range that lies wholly outside the board's history.
func (s scope) days() int { return max(0, daysBetween(s.first, s.last)+1) }

// throughput has one count for each day.
func (s scope) throughput(ctx context.Context, q *dbgen.Queries) ([]int64, error) {
	rows, err := q.FlowFinishesByDay(ctx, dbgen.FlowFinishesByDayParams{BoardID: s.board.ID, FirstDay: s.first, LastDay: s.last, CardIDs: s.cardIDs})
	finished := make([]int64, s.days())
	for _, row := range rows {
		finished[daysBetween(s.first, row.Day)] = row.Cards
	}
	return finished, err
}

// parseDay reads a date that has been validated, unless it was left out.
func parseDay(text string, otherwise time.Time) time.Time {
	day, _ := time.Parse(time.DateOnly, cmp.Or(text, otherwise.Format(time.DateOnly)))
	return day
}

// daysBetween takes dates, which are midnights in UTC. A Duration would overflow at 292 years.
func daysBetween(from, to time.Time) int { return int((to.Unix() - from.Unix()) / (24 * 60 * 60)) }

func dayAfter(day time.Time, days int) string { return day.AddDate(0, 0, days).Format(time.DateOnly) }
