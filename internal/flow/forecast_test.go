package flow_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/flow"
	"example.com/laneway/internal/testkit"
)

func (b *pastBoard) forecast(cards, byDay int) flow.Forecast {
	b.t.Helper()
	return testkit.Call[flow.Forecast](b.owner, fmt.Sprintf("GET /boards/%d/forecast?cards=%d&by=%s", b.ID, cards, b.date(byDay)), nil)
}

// finishDaily gives the board a pace that ends today.
func (b *pastBoard) finishDaily(pace ...int) *pastBoard {
	for i, cards := range pace {
		for range cards {
			b.finishIn(i+1-len(pace), 1)
		}
	}
	return b
}

func dates(odds []flow.DateOdds) []string {
	return api.Map(odds, func(o flow.DateOdds) string { return *o.Date })
}

// With a card on every other day, a trial tosses a coin a day, and the binomial distribution has the answers.
func TestForecastsReadFromTheCautiousEnd(t *testing.T) {
	b := startBoard(t).endingToday().finishDaily(1, 0, 1, 0, 1, 0, 1, 0, 1, 0)
	got := b.forecast(3, 20)

	// Three heads take at most 5 tosses with probability 0.5, 8 with 0.855, 10 with 0.945 and 11 with 0.967.
	testkit.Equal(t, "when, at 85 and 95%", dates(got.When.Odds[1:]), []string{b.date(8), b.date(11)})
	// Twenty tosses give at least 10 heads with probability 0.59, 8 with 0.87, 7 with 0.94 and 6 with 0.98.
	testkit.Equal(t, "how many", got.HowMany.Odds, []flow.CountOdds{{Confidence: 50, Cards: 10}, {Confidence: 85, Cards: 8}, {Confidence: 95, Cards: 6}})
	testkit.Equal(t, "the soonest outcome", got.When.Outcomes[0].Date, b.date(3))

	inTime, enough := 0, 0
	for _, outcome := range got.When.Outcomes {
		if outcome.Date <= b.date(6) {
			inTime += outcome.Trials
		}
	}
	for _, outcome := range b.forecast(3, 6).HowMany.Outcomes {
		if outcome.Cards >= 3 {
			enough += outcome.Trials
		}
	}
	testkit.Equal(t, "trials with three cards in six days, by either question", inTime, enough)
	testkit.Equal(t, "asked again", b.forecast(3, 20), got)
}

func TestForecastsNeedHistoryAndHaveAHorizon(t *testing.T) {
	b := startBoard(t).endingToday().finishDaily(1, 1, 1, 1, 1, 1)
	testkit.Equal(t, "with six days", b.forecast(1, 1), flow.Forecast{SampleDays: 6, SampleCards: 6, Trials: 10_000})
	few := newBoard(t, b.app, b.owner, usualColumns).endingToday().finishDaily(2, 0, 0, 0, 0, 0, 2)
	testkit.Equal(t, "with four cards", few.forecast(1, 1), flow.Forecast{SampleDays: 7, SampleCards: 4, Trials: 10_000})

	b.finishIn(-6, 1)
	testkit.Equal(t, "at a card a day", b.forecast(4, 1).When.Outcomes, []flow.DateOutcome{{Date: b.date(4), Trials: 10_000}})
	testkit.Equal(t, "out of reach", b.forecast(1_000_000, 1).When, &flow.WhenForecast{Odds: []flow.DateOdds{{Confidence: 50}, {Confidence: 85}, {Confidence: 95}}})
	for _, query := range []string{"", "cards=-1", "by=" + b.date(0), "by=9999-01-01"} {
		b.owner.Do(fmt.Sprintf("GET /boards/%d/forecast?%s", b.ID, query), nil).Refused(http.StatusUnprocessableEntity, "invalid")
	}
}

func TestParentsForecastWaitsForItsSlowestVisibleBoard(t *testing.T) {
	fast := startBoard(t).endingToday().finishDaily(2, 2, 2, 2, 2, 2, 2)
	slow := newBoard(t, fast.app, fast.owner, usualColumns).endingToday().finishDaily(1, 1, 1, 1, 1, 1, 1)
	owner, viewer := fast.owner, fast.owner.Add(fast.Board, fast.app.User("Viewer"), "viewer")
	child := func(b *pastBoard, parent int64, column string) int64 {
		return testkit.Call[api.Card](owner, fmt.Sprintf("POST /columns/%d/cards", b.columns[column]), JSON{"title": "Child", "parent_id": parent}).ID
	}
	parent := owner.NewCard(fast.columns["Doing"], "Parent").ID
	check := func(c *testkit.Client, cards, hidden int64, want ...string) {
		t.Helper()
		got := testkit.Call[flow.CardForecast](c, fmt.Sprintf("GET /cards/%d/forecast", parent), nil)
		testkit.Equal(t, "cards, and hidden ones", []int64{got.Cards, got.HiddenCards}, []int64{cards, hidden})
		testkit.Equal(t, "dates", dates(got.Odds), want)
	}
	check(owner, 0, 0)

	story := child(fast, parent, "Doing")
	child(fast, story, "Backlog")
	child(fast, child(fast, parent, "Dropped"), "Backlog")
	fast.do("POST /cards/%d/archive", child(fast, parent, "Doing"), nil)
	owner.Edit(fast.flow("").Finished[0].CardID, JSON{"parent_id": parent})
	for range 3 {
		child(slow, story, "Review")
	}
	check(owner, 5, 0, fast.date(3), fast.date(3), fast.date(3))
	check(viewer, 2, 3, fast.date(1), fast.date(1), fast.date(1))

	child(newBoard(t, fast.app, owner, usualColumns), parent, "Backlog")
	check(owner, 6, 0)
}
