package inbox_test

import (
	"fmt"
	"testing"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func TestReminders(t *testing.T) {
	app, owner, board := testkit.StartFreshWithBoard(t)
	// Of these two zones, one is on another date than UTC, and not about to change it.
	zone := "Etc/GMT-14"
	if time.Now().UTC().Hour() < 11 {
		zone = "Etc/GMT+12"
	}
	owner.Do(fmt.Sprintf("PATCH /boards/%d", board.ID), JSON{"time_zone": zone}).OK()
	day := func(offset int) string {
		return testkit.Value[string](app.SQL, "SELECT (today_in($1) + $2::integer)::text", zone, offset)
	}
	newCard := func(title string, offset int, columnID int64) int64 {
		id := owner.NewCard(columnID, title).ID
		owner.Edit(id, JSON{"due_date": day(offset)})
		return id
	}
	assign := func(ids ...int64) {
		app.SQL.Exec("SELECT tag_cards($1, $2, '{}', '{}', ARRAY[$1::bigint], '{}')", owner.ID, ids)
	}
	remind := func(want ...string) {
		t.Helper()
		testkit.Concurrently(3, func(int) bool { app.SQL.Exec("SELECT remind_assignees()"); return true })
		hears(t, app, owner, want...)
	}

	today, tomorrow, archived := newCard("today", 0, board.Todo), newCard("tomorrow", 1, board.Doing), newCard("archived", 0, board.Todo)
	newCard("nobody's", 0, board.Todo)
	app.SQL.Exec("SELECT tag_cards($1, ARRAY[$2::bigint], '{}', '{}', ARRAY[$1::bigint], '{}'), archive_card($1, $2)", owner.ID, archived)
	assign(today, tomorrow, newCard("late", -1, board.Todo), newCard("later", 2, board.Todo), newCard("done", 0, board.Done))
	app.SQL.Exec("SELECT enqueue_job('remind_assignees', '{}')")
	testkit.Eventually(t, "the job has run", func() bool { return list(owner).Unread > 0 })
	remind("due_today today "+day(0), "due_tomorrow tomorrow "+day(1))
	remind()

	owner.Edit(today, JSON{"due_date": day(9)})
	testkit.Equal(t, "items once a date has changed", api.Map(list(owner).Items, describe), []string{"due_tomorrow tomorrow " + day(1)})
	owner.Edit(today, JSON{"due_date": day(0)})
	remind("due_today today " + day(0))

	many := seedCards(app, owner, board.Todo, 200)
	app.SQL.Exec("UPDATE cards SET due_date = CASE WHEN id = ANY ($2) THEN $3::date ELSE '2999-01-01' END WHERE id = ANY ($1)", many, many[:12], day(0))
	hears(t, app, owner, "due_changed 200 cards") // typed in psql, so it is nobody's own action
	assign(many...)
	remind("due_today 12 cards " + day(0))
	app.SQL.Exec("VACUUM ANALYZE cards")
	read := app.SQL.RowsRead("SET LOCAL enable_seqscan = off; SELECT remind_assignees()", "cards", "card_assignees")
	testkit.Equal(t, fmt.Sprint("whether ", read, " rows are few"), read < 100, true)

	// An import's assignees watch, and hear nothing of it.
	exported := owner.Do(fmt.Sprintf("GET /boards/%d/export", board.ID), nil).OK().Body
	owner.Do("POST /imports", exported).OK()
	remind()
	testkit.Equal(t, "watching an imported card", watches(owner, testkit.Value[int64](app.SQL, "SELECT max(id) FROM cards WHERE title = 'today'")), true)
}
