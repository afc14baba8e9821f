package routine_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/routine"
	"example.com/laneway/internal/testkit"
)

func newSchedule(c *testkit.Client, board testkit.Board, body JSON) routine.Schedule {
	c.T.Helper()
	body["template_id"], body["column_id"] = newTemplate(c, board, JSON{"name": "Checks", "title": "{date}"}).ID, board.Todo
	return testkit.Call[routine.Schedule](c, fmt.Sprintf("POST /boards/%d/schedules", board.ID), body)
}

func firstSchedule(c *testkit.Client, board testkit.Board) routine.Schedule {
	c.T.Helper()
	return testkit.Call[routine.Schedules](c, fmt.Sprintf("GET /boards/%d/schedules", board.ID), nil).Schedules[0]
}

func TestTheNextDatesAreKnownBeforeSaving(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	for query, want := range map[string]string{
		"monthly&starts_on=2999-01-31":                     "2999-01-31 2999-02-28 2999-03-31",
		"yearly&every=2&starts_on=2904-02-29":              "2904-02-29 2906-02-28 2908-02-29",
		"weekly&every=2&weekdays=1,5&starts_on=2999-01-01": "2999-01-04 2999-01-14 2999-01-18",
		"weekly&starts_on=2999-01-01":                      "2999-01-01 2999-01-08 2999-01-15",
		"after_done&starts_on=2999-01-01":                  "2999-01-01",
	} {
		dates := testkit.Call[routine.ScheduleDates](owner, fmt.Sprintf("GET /boards/%d/schedule-dates?frequency=%s", board.ID, query), nil)
		testkit.Equal(t, query, strings.Join(dates.NextDates, " "), want)
	}
	for _, query := range []string{"hourly", "daily&every=0", "weekly&weekdays=8", "daily&starts_on=0001-01-01", "daily&starts_on=2999-02-30"} {
		testkit.Equal(t, query, owner.Do(fmt.Sprintf("GET /boards/%d/schedule-dates?frequency=%s", board.ID, query), nil).Status, http.StatusUnprocessableEntity)
	}
}

func TestAScheduleMakesTodaysCardOnceUnderItsOwnName(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	app.Sibling()
	schedule := newSchedule(owner, board, JSON{"frequency": "yearly"})
	testkit.Concurrently(4, func(int) bool {
		app.SQL.Exec("SELECT enqueue_job('run_schedules', '{}')")
		return true
	})
	testkit.Eventually(t, "the card is made", func() bool { return len(owner.Titles(board.Todo)) > 0 })
	for _, patch := range []JSON{{"paused": true}, {"paused": false}, {"every": 2}} {
		owner.Do(fmt.Sprintf("PATCH /schedules/%d", schedule.ID), patch).OK()
		app.SQL.Exec("SELECT run_schedule($1)", schedule.ID)
	}
	testkit.Equal(t, "cards", owner.Titles(board.Todo), []string{schedule.StartsOn})
	history := owner.Do(fmt.Sprintf("GET /cards/%d/history", owner.Cards(board.Todo, "")[0].ID), nil).OK().Body
	testkit.Equal(t, "history names it", strings.Contains(string(history), "Schedule “Checks”"), true)
}

func TestAScheduleWaitsAndSaysWhy(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.User("Editor"), "editor")
	schedule := newSchedule(editor, board, JSON{"frequency": "daily", "starts_on": "2999-01-01"})
	do := func(body any, route string, ids ...any) { owner.Do(fmt.Sprintf(route, ids...), body).OK() }
	check := func(day int, problem string, cards ...string) {
		t.Helper()
		app.SQL.Exec("SELECT run_schedule($1, make_timestamptz(2999, 1, $2, 12, 0, 0, 'UTC'))", schedule.ID, day)
		if got := firstSchedule(owner, board).Problem; !strings.Contains(got, problem) || problem == "" && got != "" {
			t.Errorf("on day %d the problem is %q, want %q", day, got, problem)
		}
		testkit.Equal(t, fmt.Sprint("cards on day ", day), testkit.Column[string](app.SQL, "SELECT right(title, 2) FROM cards ORDER BY id"), cards)
	}

	do(JSON{"wip_limit": 1, "wip_mode": "hard"}, "PATCH /columns/%d", board.Todo)
	check(1, "", "01")
	check(2, "is full", "01")
	do(JSON{"wip_limit": nil}, "PATCH /columns/%d", board.Todo)
	check(2, "", "01", "02")
	do(nil, "DELETE /boards/%d/members/%d", board.ID, editor.ID)
	check(3, "Editor, whose rights it used, can no longer edit the board.", "01", "02")
	do(JSON{"paused": false}, "PATCH /schedules/%d", schedule.ID)
	do(nil, "POST /columns/%d/archive", board.Todo)
	check(4, "is archived", "01", "02")
	do(nil, "POST /columns/%d/restore", board.Todo)
	do(nil, "POST /boards/%d/archive", board.ID)
	check(5, "", "01", "02")
	do(nil, "POST /boards/%d/restore", board.ID)
	check(6, "", "01", "02", "06")
	do(nil, "DELETE /card-templates/%d", *schedule.TemplateID)
	check(7, "Its template has been deleted.", "01", "02", "06")
}

func TestTheNextCardComesSomeDaysAfterTheLastWasFinished(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	schedule := newSchedule(owner, board, JSON{"frequency": "after_done", "every": 3})
	runIn := func(days int) []string {
		app.SQL.Exec("SELECT run_schedule($1, now() + make_interval(days => $2))", schedule.ID, days)
		return owner.Titles(board.Todo)
	}
	testkit.Equal(t, "at first", runIn(0), []string{schedule.StartsOn})
	testkit.Equal(t, "while it is open", runIn(30), []string{schedule.StartsOn})

	card := owner.Cards(board.Todo, "")[0].ID
	owner.Move(card, JSON{"column_id": board.Done})
	owner.Move(card, JSON{"column_id": board.Doing})
	testkit.Equal(t, "dates after it was reopened", len(firstSchedule(owner, board).NextDates), 0)
	owner.Move(card, JSON{"column_id": board.Done})
	next := testkit.Column[string](app.SQL, "SELECT ((entered_at AT TIME ZONE 'UTC')::date + 3)::text FROM memberships WHERE left_at IS NULL")
	testkit.Equal(t, "dates", firstSchedule(owner, board).NextDates, next)
	testkit.Equal(t, "cards too early", len(runIn(1)), 0)
	testkit.Equal(t, "on the day", runIn(3), next)
}
