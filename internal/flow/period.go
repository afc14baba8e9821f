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

// Range is the query parameters that choose some days.
type Range struct {
	From string `query:"from" format:"date" doc:"The first day; by default, 89 days before the last. At most ten years are read."`
	To   string `query:"to" format:"date" doc:"The last day; by default, today"`
}

// A period is some whole days of a board's. Its span ends now if its last day is today.
type period struct {
	span

	first, last  time.Time
	beganAt, now time.Time // beganAt is later than since if the board's first card came on the first day
}

// period cuts days before the first card, and future days, from the range. They would count as days of zero throughput.
func (r Range) period(ctx context.Context, q *dbgen.Queries, board dbgen.BoardGetRow) (period, error) {
	if r.From != "" && r.To != "" && r.From > r.To {
		return period{}, api.Invalid("The range ends before it starts.")
	}
	last := parseDay(r.To, board.Today)
	if last.After(board.Today) {
		last = board.Today
	}
	p, err := readPeriod(ctx, q, board, parseDay(r.From, last.AddDate(0, 0, 1-defaultDays)), last)
	if err == nil && p.days() > maxDays {
		err = api.Invalid("The range cannot be longer than ten years.")
	}
	return p, err
}

func readPeriod(ctx context.Context, q *dbgen.Queries, board dbgen.BoardGetRow, first, last time.Time) (period, error) {
	row, err := q.FlowPeriod(ctx, dbgen.FlowPeriodParams{BoardID: board.ID, TimeZone: board.TimeZone, FirstDay: first, LastDay: last})
	whole := span{row.Since, row.Until}
	return period{span: whole.within(span{row.Since, row.Now}), first: row.FirstDay, last: last, beganAt: row.BeganAt, now: row.Now}, err
}

// days is 0 for a range that lies wholly outside the board's history.
func (p period) days() int { return max(0, daysBetween(p.first, p.last)+1) }

func (p period) has(day time.Time) bool { return !day.Before(p.first) && !day.After(p.last) }

func (p period) dates() []string {
	dates := make([]string, p.days())
	for i := range dates {
		dates[i] = dayAfter(p.first, i)
	}
	return dates
}

// count adds one to a day's count, if the day is in the period.
func (p period) count(daily []int64, day time.Time) {
	if p.has(day) {
		daily[daysBetween(p.first, day)]++
	}
}

// parseDay reads a date that has been validated, unless it was left out.
func parseDay(text string, otherwise time.Time) time.Time {
	day, _ := time.Parse(time.DateOnly, cmp.Or(text, otherwise.Format(time.DateOnly)))
	return day
}

// daysBetween takes dates, which are midnights in UTC. A Duration would overflow at 292 years.
func daysBetween(from, to time.Time) int { return int((to.Unix() - from.Unix()) / (24 * 60 * 60)) }

// countDays counts both ends.
func countDays(first, last time.Time) int32 {
	return int32(daysBetween(first, last) + 1)
}

func dayAfter(day time.Time, days int) string { return day.AddDate(0, 0, days).Format(time.DateOnly) }
