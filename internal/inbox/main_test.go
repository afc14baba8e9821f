package inbox_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/inbox"
	"example.com/laneway/internal/testkit"
)

type JSON = testkit.JSON

func TestMain(m *testing.M) { testkit.Main(m) }

func do(c *testkit.Client, route string, ids ...any) {
	c.T.Helper()
	c.Do(fmt.Sprintf(route, ids...), nil).OK()
}

func comment(c *testkit.Client, cardID int64, body string) int64 {
	c.T.Helper()
	return testkit.Call[card.Comment](c, fmt.Sprintf("POST /cards/%d/comments", cardID), JSON{"body": body}).ID
}

func list(c *testkit.Client) inbox.InboxPage {
	c.T.Helper()
	return testkit.Call[inbox.InboxPage](c, "GET /inbox?limit=200", nil)
}

func watches(c *testkit.Client, cardID int64) bool {
	c.T.Helper()
	return testkit.Call[inbox.Watch](c, fmt.Sprintf("GET /cards/%d/watch", cardID), nil).Watching
}

func describe(item inbox.InboxItem) string {
	about := cmp.Or(item.CardTitle, item.NoteTitle, fmt.Sprint(item.CardCount, " cards"))
	return strings.Join(strings.Fields(fmt.Sprintln(item.ActorName, item.Kind, about, item.Detail, item.Excerpt)), " ")
}

// hears checks the person's unread items, oldest first, and marks them read.
func hears(t *testing.T, app *testkit.Instance, c *testkit.Client, want ...string) {
	t.Helper()
	app.SQL.NotifyWatchers()
	unread := slices.DeleteFunc(list(c).Items, func(item inbox.InboxItem) bool { return item.ReadAt != nil })
	slices.Reverse(unread)
	testkit.Equal(t, "what "+c.Handle+" has heard", api.Map(unread, describe), want)
	c.Do("POST /inbox/read", JSON{"up_to_id": 1 << 50}).OK()
}

// seedCards makes cards named 1, 2, and so on.
func seedCards(app *testkit.Instance, by *testkit.Client, columnID int64, count int) []int64 {
	return app.SQL.NewCards(by.ID, columnID, count, "n")
}
