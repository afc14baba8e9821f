package flow_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/flow"
	"example.com/laneway/internal/testkit"
)

// The charts read only the cards that a range touches, and take the rest from stored counts. The views read every visit.
func TestChartsAgreeWithTheViewsOnRandomHistories(t *testing.T) {
	b := startBoard(t).endingToday()
	other, random := newBoard(t, b.app, b.owner, usualColumns), rand.New(rand.NewPCG(5, 20))
	var ids []int64
	for range 150 {
		var history []string
		day := -60 + random.IntN(40)
		for place := range 1 + random.IntN(6) {
			if random.IntN(3) == 0 {
				place = random.IntN(len(b.Columns))
			}
			day += random.IntN(4)
			history = append(history, fmt.Sprint(map[bool]string{true: "?"}[random.IntN(15) == 0], b.Columns[place].Name, " ", day))
		}
		id := b.card(strings.Join(history, ", "))
		switch random.IntN(8) {
		case 0:
			b.owner.Move(id, JSON{"column_id": other.columns["Doing"]})
		case 1, 2:
			b.do("POST /cards/%d/archive", id, nil)
		default:
			ids = append(ids, id)
		}
	}
	b.app.SQL.Exec(`
		UPDATE memberships SET entry_unknown = true WHERE history_missing AND id % 2 = 0;
		UPDATE memberships SET left_at = entered_at + interval '1 day' WHERE left_at > now() - interval '1 day'`)

	column := func(route, name string, body any) func() {
		return func() { b.do(route, b.columns[name], body) }
	}
	for _, change := range []func(){
		func() {},
		column("PATCH /columns/%d", "Review", JSON{"waiting": true}),
		column("POST /columns/%d/move", "Review", JSON{"before_id": b.columns["Doing"]}),
		column("PATCH /columns/%d", "Dropped", JSON{"kind": "done"}),
		column("PATCH /columns/%d", "Done", JSON{"kind": "doing"}),
		column("POST /columns/%d/archive", "Doing", nil),
		func() {
			for _, id := range ids[:20] {
				b.do("POST /cards/%d/archive", id, nil)
				b.do([]string{"POST /cards/%d/restore", "DELETE /cards/%d"}[id%2], id, nil)
			}
		},
	} {
		change()
		for _, days := range [][2]int{{-80, 0}, {-35, -20}, {-10, 0}} {
			b.agreesWithViews(days[0], days[1])
		}
	}
}

func orDash[T any](value *T) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprint(*value)
}

func (b *pastBoard) agreesWithViews(first, last int) {
	b.t.Helper()
	got := b.flow(fmt.Sprintf("from=%s&to=%s", b.date(first), b.date(last)))
	within := fmt.Sprintf("BETWEEN '%s' AND '%s' ", b.date(first), b.date(last))

	var daily, arrived []string
	for day, date := range got.Days {
		daily = append(daily, fmt.Sprint(date, " ", got.Arrived[day], got.Started[day], got.Throughput[day], got.Abandoned[day]))
		for _, stage := range got.Stages {
			arrived = append(arrived, fmt.Sprint(date, " ", stage.ColumnID, stage.Arrived[day]))
		}
	}
	b.expect("arrivals", "day, arrived, started, finished, abandoned", "AND day "+within+"ORDER BY day", daily...)
	b.expect("cumulative_flow", "day, column_id, arrived", "AND day "+within+"ORDER BY day, stage", arrived...)
	b.expect("cycle_times", "card_id, number, finished_on, cycle_days, lead_days, flow_efficiency", "AND finished_on "+within+"ORDER BY finished_at DESC, card_id DESC",
		api.Map(got.Finished, func(c flow.FinishedCard) string {
			return fmt.Sprint(c.CardID, " ", orDash(c.Number), " ", c.FinishedOn, " ", orDash(c.CycleDays), " ", c.LeadDays, " ", orDash(c.FlowEfficiency))
		})...)
	b.expect("cycle_times", "count(cycle_days), count(*) FILTER (WHERE never_started), "+
		"CASE WHEN count(cycle_days) >= 5 THEN percentile_disc(0.85) WITHIN GROUP (ORDER BY cycle_days) END", "AND finished_on "+within,
		fmt.Sprint(got.CycleTime.Cards, got.CycleTime.NeverStarted, " ", orDash(got.CycleTime.P85Days)))
	b.expect("aging", "card_id, age_days", "ORDER BY age_days DESC NULLS LAST, card_id",
		api.Map(got.Aging, func(c flow.AgingCard) string { return fmt.Sprint(c.CardID, " ", orDash(c.AgeDays)) })...)
	b.expect("cards", "count(*) FILTER (WHERE state = 'in_progress'), count(*) FILTER (WHERE state IN ('waiting', 'in_progress'))", "",
		fmt.Sprint(got.InProgress, got.BurnUp.Remaining))
	if last < 0 { // or visits that go on would have grown since
		b.checkTimeInColumn(got)
	}
}

func (b *pastBoard) checkTimeInColumn(got flow.Flow) {
	b.t.Helper()
	for _, stage := range got.Stages {
		want := testkit.Value[[]*float64](b.app.SQL, `
			SELECT count(*)::float || CASE WHEN count(*) >= 5 THEN percentile_disc('{0.5, 0.85, 0.95}'::float[]) WITHIN GROUP (ORDER BY seconds) ELSE '{NULL,NULL,NULL}' END
			FROM (
				SELECT sum(date_part('epoch', least(left_at, until) - greatest(entered_at, since))) AS seconds
				FROM (SELECT *, lead(history_missing) OVER (PARTITION BY card_id ORDER BY entered_at, id) AS gap_follows FROM memberships WHERE board_id = $1) m,
				     (SELECT $3::date::timestamp AT TIME ZONE time_zone AS since, ($4::date + 1)::timestamp AT TIME ZONE time_zone AS until FROM boards WHERE id = $1) days
				WHERE column_id = $2 AND entered_at < until AND coalesce(left_at, 'infinity') > since
				GROUP BY card_id HAVING bool_or(gap_follows OR history_missing AND entered_at >= since) IS NOT TRUE
			) stays`, b.ID, stage.ColumnID, got.Days[0], got.Days[len(got.Days)-1])
		rounded := func(seconds *float64) string {
			if seconds == nil {
				return "-"
			}
			return fmt.Sprintf("%.3f", *seconds)
		}
		testkit.Equal(b.t, "time in "+stage.Name,
			api.Map([]*float64{new(float64(stage.Cards)), stage.P50Seconds, stage.P85Seconds, stage.P95Seconds}, rounded), api.Map(want, rounded))
	}
}
