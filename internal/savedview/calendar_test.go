package savedview_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	ics "github.com/arran4/golang-ical"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/savedview"
	"example.com/laneway/internal/testkit"
)

func TestCalendarFeed(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	reader := owner.Add(board, app.User("Reader"), "viewer")
	ids := owner.NewCards(board.Todo, "Past", "Plan; a, b", "No date", "Left out")
	owner.Edit(ids[0], JSON{"due_date": "2001-02-03"})
	owner.Move(ids[0], JSON{"column_id": board.Done})
	owner.Edit(ids[1], JSON{"start_date": "2999-02-27", "due_date": "2999-03-01"})
	owner.Edit(ids[3], JSON{"due_date": "2999-03-01", "priority": "low"})
	app.SQL.Exec(`UPDATE cards SET title = title || E'\rEND:VEVENT' WHERE id = $1`, ids[1])
	view := save(owner, viewsOf(board), JSON{"name": "Dates", "settings": JSON{"priority": []string{"none"}}, "shared": true})

	subscribe := func() (id int64, token string) {
		feed := testkit.Call[savedview.CreatedCalendarFeed](reader, fmt.Sprintf("POST /views/%d/calendar-feed", view.ID), nil)
		_, token, _ = strings.Cut(feed.URL, "/api/v1/calendar.ics?token=")
		return feed.ID, token
	}
	fetch := func(token string) testkit.Reply { return app.Anonymous().Do("GET /calendar.ics?token="+token, nil) }
	gone := func(token string) { t.Helper(); fetch(token).Refused(http.StatusNotFound, "not_found") }

	_, replaced := subscribe()
	id, token := subscribe()
	gone(replaced)
	calendar, err := ics.ParseCalendar(bytes.NewReader(fetch(token).OK().Body))
	testkit.Check(t, err)
	events := api.Map(calendar.Events(), func(event *ics.VEvent) []string {
		properties := []ics.ComponentProperty{ics.ComponentPropertySummary, ics.ComponentPropertyDtStart, ics.ComponentPropertyDuration}
		return api.Map(properties, func(name ics.ComponentProperty) string { return event.GetProperty(name).Value })
	})
	testkit.Equal(t, "events", events, [][]string{
		{"✓ " + board.Key + "-1 Past", "20010203", "P1D"}, {board.Key + "-2 Plan; a, b END:VEVENT", "29990227", "P3D"},
	})

	owner.Do(fmt.Sprintf("DELETE /boards/%d/members/%d", board.ID, reader.ID), nil).OK()
	gone(token)
	testkit.Equal(t, "paused", testkit.Call[savedview.CalendarFeedList](reader, "GET /calendar-feeds", nil).Feeds[0].Paused, true)
	owner.Add(board, reader, "viewer")
	fetch(token).OK()

	revoke := fmt.Sprintf("DELETE /calendar-feeds/%d", id)
	owner.Do(revoke, nil).Refused(http.StatusNotFound, "not_found")
	reader.Do(revoke, nil).OK()
	gone(token)

	_, token = subscribe()
	reader.Do("PUT /me/password", JSON{"current_password": testkit.Password, "new_password": "another password", "keep_api_tokens": true}).OK()
	fetch(token).OK()
	reader.Do("PUT /me/password", JSON{"current_password": "another password", "new_password": testkit.Password}).OK()
	gone(token)

	_, token = subscribe()
	owner.Do(fmt.Sprintf("DELETE /views/%d", view.ID), nil).OK()
	gone(token)
}
