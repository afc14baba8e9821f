package flow_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/testkit"
)

func TestCycleTimes(t *testing.T) {
	b := startBoard(t)
	// Cycle days, lead days, and days in doing columns.
	for history, want := range map[string]string{
		"Doing 2, Done 2": "1 1 0",
		"Doing 2, Review 4, Doing 5, Review 9, Done 10": "9 9 8",
		"Doing 2, Done 4, Doing 20, Done 21":            "20 20 3",
		"Doing 2, Backlog 3, Doing 20, Done 21":         "2 20 2",
		"Doing 2, Backlog 3, Done 21":                   "- 20 1",
		"Backlog 1, Done 10":                            "- 10 0",
		"Doing 2, Done 4, Released 9":                   "3 3 2",
		"Backlog 1, Released 4, Done 9":                 "- 4 0",
		"Doing 2, Dropped 3, Doing 5, Done 6":           "5 5 2",
		"Backlog 1, ?Done 10":                           "- 10 0",
		"?Review 2, Doing 3, Done 5":                    "- 4 3",
		"?Backlog 1, Doing 3, Done 5":                   "3 5 2",
		"?Doing 1, Backlog 2, Doing 3, Done 5":          "3 5 3",
	} {
		id := b.card(history)
		testkit.Equal(t, history, b.rows("cycle_times", fmt.Sprintf(`cycle_days, lead_days,
			(SELECT coalesce(sum(seconds), 0) / 86400 FROM analytics.visits WHERE card_id = %d AND kind = 'doing')`, id),
			fmt.Sprint("AND card_id = ", id)), []string{want})
	}
}

func TestStageDates(t *testing.T) {
	b := startBoard(t)
	for history, want := range map[string][]string{
		"Backlog 1, Doing 2, Review 4, Doing 5": {"Backlog 1 false", "Doing 2 false"},
		"Backlog 1, Review 4, Done 6":           {"Backlog 1 false", "Doing 4 true", "Review 4 false", "Done 6 false"},
		"Backlog 1, Review 4, Doing 6":          {"Backlog 1 false", "Doing 6 false"},
		"Doing 3, Dropped 4":                    {"Backlog 3 true", "Doing 3 false"},
		"Dropped 4":                             nil,
	} {
		testkit.Equal(t, history, b.rows("stage_dates", "column_name, extract(day FROM entered_on), skipped",
			fmt.Sprintf("AND card_id = %d ORDER BY stage", b.card(history))), want)
	}
}

func TestPercentilesAreByNearestRankAndNeedFiveCards(t *testing.T) {
	b := startBoard(t)
	const figures = "cards, p50_days, p85_days, p95_days"
	b.expect("cycle_time_summary", figures, "", "0 - - -")
	b.finishIn(1, 1, 2, 2, 3)
	b.card("Backlog 1, ?Done 2")
	b.expect("cycle_time_summary", figures, "", "4 - - -")
	b.finishIn(1, 4)
	b.expect("cycle_time_summary", figures, "", "5 2 4 4")
	b.finishIn(1, 5, 6, 8, 13, 40)
	b.expect("cycle_time_summary", figures, "", "10 4 13 40")
}

func TestTimeInColumnSumsVisitsAndLeavesOutGuesses(t *testing.T) {
	b := startBoard(t)
	b.finishIn(9, 2, 3, 4, 5)
	b.card("Doing 1, Review 4, Doing 5, Done 9")
	b.card("?Doing 1, Done 30")
	b.card("Doing 1, ?Done 30")
	b.expect("time_in_column", "column_name, cards, p50_seconds / 86400, p85_seconds / 86400", "AND stage <= 3 ORDER BY stage",
		"Backlog 0 - -", "Doing 5 3 7", "Review 1 - -")
}

func TestDaysAreThoseOfTheBoardsTimeZone(t *testing.T) {
	b := startBoard(t)
	berlin, err := time.LoadLocation("Europe/Berlin")
	testkit.Check(t, err)
	at := func(month time.Month, day, hour int) time.Time {
		return time.Date(2025, month, day, hour, 30, 0, 0, berlin)
	}
	b.cardWith("short day", step{column: "Doing", at: at(time.March, 29, 23)}, step{column: "Done", at: at(time.March, 31, 0)})
	b.cardWith("long day", step{column: "Doing", at: at(time.October, 26, 0)}, step{column: "Done", at: at(time.October, 26, 23)})

	const figures = "title, cycle_days, cycle_seconds / 3600"
	b.expect("cycle_times", figures, "ORDER BY card_id", "short day 2 24", "long day 2 24")
	b.do("PATCH /boards/%d", b.ID, JSON{"time_zone": "Europe/Berlin"})
	b.expect("cycle_times", figures, "ORDER BY card_id", "short day 3 24", "long day 1 24")
	b.expect("throughput", "day, finished", "AND day <= '2025-04-01' ORDER BY day", "2025-03-29 0", "2025-03-30 0", "2025-03-31 1", "2025-04-01 0")
}

func TestArchivingKeepsFinishedCardsAndWithdrawsTheRest(t *testing.T) {
	b := startBoard(t).endingToday()
	finished, started := b.card("Doing -4, Done -2"), b.card("Doing -3")
	b.card("Doing -4, Done -3, Dropped -2")
	check := func(inProgress []string, doing ...string) {
		t.Helper()
		b.expect("cycle_times", "cycle_days", "", "3")
		b.expect("throughput", "finished", "ORDER BY day", "0", "0", "1", "0", "0")
		b.expect("aging", "age_days", "", inProgress...)
		b.expect("cumulative_flow", "arrived", "AND column_name = 'Doing' ORDER BY day", doing...)
	}

	check([]string{"4"}, "1", "2", "2", "2", "2")
	b.do("POST /cards/%d/archive", finished, nil)
	b.do("POST /cards/%d/archive", started, nil)
	check(nil, "1", "1", "1", "1", "1")
	b.do("POST /cards/%d/restore", finished, nil)
	b.do("POST /cards/%d/restore", started, nil)
	check([]string{"4"}, "1", "2", "2", "2", "2")
}

func TestChangesToColumns(t *testing.T) {
	b := startBoard(t).endingToday()
	b.card("Backlog -9, Doing -8, Review -5, Done -1")
	b.card("Backlog -9, Doing -2")
	check := func(cycleDays string, ages ...string) {
		t.Helper()
		b.expect("cycle_times", "cycle_days", "", cycleDays)
		b.expect("aging", "age_days", "", ages...)
	}
	doing, review := b.columns["Doing"], b.columns["Review"]
	check("8", "3")

	b.do("POST /columns/%d/move", b.columns["Done"], JSON{"before_id": b.columns["Backlog"]})
	check("8", "3") // kind comes before position
	b.do("POST /columns/%d/move", review, JSON{"before_id": doing})
	check("5", "3") // Doing to Review is now a move back
	b.do("POST /columns/%d/move", review, JSON{"after_id": doing})

	b.do("PATCH /columns/%d", doing, JSON{"kind": "todo"})
	check("5")
	b.do("PATCH /columns/%d", doing, JSON{"kind": "doing"})
	b.do("PATCH /columns/%d", review, JSON{"kind": "done"})
	check("4", "3")
	b.do("PATCH /columns/%d", review, JSON{"kind": "dropped"})
	check("8", "3")

	b.do("POST /columns/%d/archive", doing, nil)
	b.do("POST /columns/%d/archive", b.columns["Done"], nil)
	check("8")
	b.do("DELETE /columns/%d", doing, nil)
	check("8")
}

func TestCardOnAnotherBoardLeavesItsVisitsButNotItsText(t *testing.T) {
	old := startBoard(t).endingToday()
	next := newBoard(t, old.app, old.owner, usualColumns).endingToday()
	finished, started := old.card("Doing -5, Done -3"), old.card("Doing -4")
	old.owner.Move(finished, JSON{"column_id": next.columns["Backlog"]})
	old.owner.Move(started, JSON{"column_id": next.columns["Review"]})
	old.owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", started, old.owner.NewLabel(next.Board, "Secret")), nil).OK()
	old.owner.Edit(started, JSON{"estimate": 3})

	old.expect("cycle_times", "number, title, cycle_days", "", "- - 3")
	old.expect("cards", "state, title, estimate, labels", "ORDER BY card_id", "finished - - []", "withdrawn - - []")
	old.expect("visits", "title, column_name", "ORDER BY entered_at", "- Doing", "- Doing", "- Done")
	old.expect("stage_dates", "title", "AND title IS NOT NULL")
	old.expect("aging", "card_id", "")

	next.expect("cycle_times", "card_id", "")
	next.expect("aging", "title, age_days", "", "Doing -4 1")
	next.expect("cards", "state, estimate::integer, labels", "ORDER BY card_id", "waiting - []", `in_progress 3 ["Secret"]`)
	next.expect("visits", "column_name", "ORDER BY entered_at", "Backlog", "Review")
}

func TestEveryViewReadsOnlyKeysAndABarrierAndDescribesItself(t *testing.T) {
	t.Parallel()
	sql := testkit.Connect(t, testkit.Database(t))
	testkit.Equal(t, "faults", testkit.Column[string](sql, `
		SELECT relname || '.' || attname FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
		WHERE relnamespace = 'analytics'::regnamespace
		  AND (col_description(c.oid, attnum) IS NULL OR obj_description(c.oid) IS NULL OR (attnum = 1 AND attname <> 'board_id'))`), nil)
	for _, view := range views(sql) {
		keys := testkit.Value[string](sql, `
			SELECT CASE count(*) WHEN 0 THEN 'flow_board_keys' ELSE 'flow_card_keys' END
			FROM pg_attribute WHERE attrelid = $1::text::regclass AND attname = 'card_id'`, view)
		testkit.Equal(t, "what "+view+" reads", testkit.Column[string](sql, `
			SELECT DISTINCT concat(c.relname, c.reloptions) FROM pg_rewrite r
			JOIN pg_depend d ON d.classid = r.tableoid AND d.objid = r.oid JOIN pg_class c ON c.tableoid = d.refclassid AND c.oid = d.refobjid
			WHERE r.ev_class = $1::text::regclass AND c.oid <> r.ev_class ORDER BY 1`, view),
			[]string{keys, strings.Replace(view, "analytics.", "report_", 1) + "{security_barrier=true}"})
	}
}
