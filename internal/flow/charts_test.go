package flow_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/flow"
	"example.com/laneway/internal/testkit"
)

func (b *pastBoard) flow(query string) flow.Flow {
	b.t.Helper()
	return testkit.Call[flow.Flow](b.owner, fmt.Sprintf("GET /boards/%d/flow?%s", b.ID, query), nil)
}

// sampleBoard is board 1 of its database.
func sampleBoard(t *testing.T) *pastBoard {
	t.Helper()
	t.Parallel()
	app := testkit.Start(t)
	b := &pastBoard{t: t, app: app, owner: app.User("Owner")}
	b.owner.Do("POST /boards/sample", JSON{}).OK()
	b.ID = 1
	return b.endingToday()
}

func TestChartsAgreeWithTheViews(t *testing.T) {
	b := sampleBoard(t)
	got := b.flow("from=2000-01-01")

	var throughput, arrived []string
	for day, date := range got.Days {
		throughput = append(throughput, fmt.Sprint(date, " ", got.Throughput[day]))
		for _, stage := range got.Stages {
			arrived = append(arrived, fmt.Sprint(date, " ", stage.ColumnID, stage.Arrived[day]))
		}
	}
	b.expect("throughput", "day, finished", "ORDER BY day", throughput...)
	b.expect("cumulative_flow", "day, column_id, arrived", "ORDER BY day, stage", arrived...)
	b.expect("cycle_time_summary", "cards, p50_days, p85_days, p95_days", "",
		fmt.Sprint(got.CycleTime.Cards, *got.CycleTime.P50Days, *got.CycleTime.P85Days, *got.CycleTime.P95Days))
	b.expect("cycle_times", "card_id, cycle_days, lead_days", "ORDER BY finished_at DESC, card_id DESC",
		api.Map(got.Finished, func(c flow.FinishedCard) string { return fmt.Sprint(c.CardID, *c.CycleDays, c.LeadDays) })...)
	b.expect("aging", "card_id, age_days", "ORDER BY age_days DESC, card_id",
		api.Map(got.Aging, func(c flow.AgingCard) string { return fmt.Sprint(c.CardID, *c.AgeDays) })...)
	for _, stage := range got.Stages {
		if stage.Kind == "doing" {
			// Visits that go on have grown since.
			b.expect("time_in_column", fmt.Sprintf("cards, abs(p50_seconds - %f) < 300, abs(p85_seconds - %f) < 300", *stage.P50Seconds, *stage.P85Seconds),
				fmt.Sprint("AND column_id = ", stage.ColumnID), fmt.Sprint(stage.Cards, " true true"))
		}
	}
}

func TestChartsAreNarrowedByDaysLabelsAndAssignees(t *testing.T) {
	b := startBoard(t).endingToday()
	b.finishIn(-100, 1)
	early, late := b.finishIn(-3, 1, 2, 3, 4), b.finishIn(-1, 9)
	started := b.card("Backlog -9, Doing -1")
	bug, unused := b.owner.NewLabel(b.Board, "Bug"), b.owner.NewLabel(b.Board, "Unused")
	for _, id := range []int64{early[0], late[0], started} {
		b.owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", id, bug), nil).OK()
	}
	b.owner.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", late[0], b.owner.ID), nil).OK()

	usual := b.flow("")
	testkit.Equal(t, "default days", []string{usual.Days[0], usual.Days[89]}, []string{b.date(-89), b.date(0)})
	testkit.Equal(t, "cycle time", usual.CycleTime, flow.CycleTime{Cards: 5, P50Days: new(int32(3)), P85Days: new(int32(9)), P95Days: new(int32(9))})
	testkit.Equal(t, "too few cards", b.flow("to="+b.date(-2)).CycleTime, flow.CycleTime{Cards: 4})

	days := fmt.Sprintf("from=%s&to=%s", b.date(-3), b.date(30))
	// Throughput, arrivals in Doing, cards in progress, and cards that were in Doing.
	for filter, want := range map[string]string{
		"":                                       "[4 0 1 0] [6 6 7 7] 1 6",
		fmt.Sprintf("&label=%d,%d", bug, unused): "[1 0 1 0] [2 2 3 3] 1 3",
		fmt.Sprintf("&label=%d&assignee=%d", bug, b.owner.ID): "[0 0 1 0] [1 1 1 1] 0 1",
		fmt.Sprintf("&label=%d", unused):                      "[0 0 0 0] [0 0 0 0] 0 0",
	} {
		got := b.flow(days + filter)
		testkit.Equal(t, "with "+filter, fmt.Sprint(got.Throughput, got.Stages[1].Arrived, got.InProgress, got.Stages[1].Cards), want)
	}
}

func TestRangesWithNothingInThemOrTooMuch(t *testing.T) {
	b := startBoard(t).endingToday()
	testkit.Equal(t, "a new board's days", b.flow("").Days, []string{b.date(0)})
	b.finishIn(-4000, 1)
	for _, query := range []string{"to=0001-01-01", "from=9999-12-31"} {
		testkit.Equal(t, "days "+query, b.flow(query).Days, nil)
	}
	for _, query := range []string{"from=2000-01-01", "from=2025-03-02&to=2025-03-01", "from=2025-02-30", "label=x", "label=99", "assignee=99"} {
		b.owner.Do(fmt.Sprintf("GET /boards/%d/flow?%s", b.ID, query), nil).Refused(http.StatusUnprocessableEntity, "invalid")
	}
}

func TestOldCardsAreThoseBeyondThe85thPercentile(t *testing.T) {
	b := startBoard(t).endingToday()
	oldCards := func() flow.OldCards {
		return testkit.Call[flow.OldCards](b.owner, fmt.Sprintf("GET /boards/%d/old-cards", b.ID), nil)
	}
	old := b.card("Doing -5, Review -1")
	for _, history := range []string{"Doing -4", "Backlog -50", "?Doing -50", "Doing -50, Dropped -1"} {
		b.card(history)
	}

	b.finishIn(-1, 1, 2, 3, 4)
	testkit.Equal(t, "with four finished", oldCards(), flow.OldCards{})
	b.finishIn(-1, 5)
	testkit.Equal(t, "with five", oldCards(), flow.OldCards{
		P85Days: new(int32(5)), Cards: []flow.OldCard{{CardID: old, AgeDays: 6}}, ColumnIDs: []int64{b.columns["Doing"], b.columns["Review"]},
	})
}

func TestOldCardsFollowTheLatestThousandToFinish(t *testing.T) {
	b := startBoard(t).endingToday()
	b.card("Doing -5")
	route := fmt.Sprintf("GET /boards/%d/old-cards", b.ID)
	found := func() string {
		got := testkit.Call[flow.OldCards](b.owner, route, nil)
		return fmt.Sprint(*got.P85Days, " days, ", len(got.Cards), " old")
	}
	b.finishMany(b.app.SQL, 200, -900, 30)
	testkit.Equal(t, "however long ago they finished", found(), "30 days, 0 old")
	b.finishMany(b.app.SQL, 900, -400, 2)
	testkit.Equal(t, "once a tenth of the latest are slow", found(), "2 days, 1 old")
	b.card("Doing -6")
	testkit.Equal(t, "at once after a change", found(), "2 days, 2 old")
}

func TestCardsThatSkipTheDoingColumnsAreCountedApart(t *testing.T) {
	b := startBoard(t).endingToday()
	for _, history := range []string{"Doing -3, Done -1", "Backlog -9, Done -1", "Done -1", "Backlog -9, ?Done -1"} {
		b.card(history)
	}
	testkit.Equal(t, "cycle time", b.flow("").CycleTime, flow.CycleTime{Cards: 1, NeverStarted: 2})
}

func TestTimeInColumnIsWithinTheRange(t *testing.T) {
	b := startBoard(t)
	for range 5 {
		b.card("Backlog -400, Doing 3")
	}
	stages := b.flow("from=2025-03-01&to=2025-03-10").Stages
	testkit.Equal(t, "days", []float64{*stages[0].P95Seconds / 86400, *stages[1].P95Seconds / 86400}, []float64{2.5, 7.5})
}
