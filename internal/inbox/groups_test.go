package inbox_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/inbox"
	"example.com/laneway/internal/testkit"
)

func TestGroups(t *testing.T) {
	app, owner, board := testkit.StartFreshWithBoard(t)
	reader := owner.Add(board, app.User("Reader"), "viewer")
	ids := owner.NewCards(board.Todo, "a", "b", "c")
	for _, card := range []int{0, 1, 0, 0, 2, 0, 0, 0} {
		comment(owner, ids[card], "@reader")
	}
	page := func(query string) inbox.InboxGroupPage {
		return testkit.Call[inbox.InboxGroupPage](reader, "GET /inbox/groups?"+query, nil)
	}
	groups := func(query string) (found []string) {
		for cursor := new(""); cursor != nil; {
			p := page("limit=1&cursor=" + *cursor + "&" + query)
			for _, group := range p.Groups {
				found = append(found, fmt.Sprint(group.Items[0].CardTitle, len(group.Items)))
			}
			cursor = p.NextCursor
		}
		return found
	}
	a := fmt.Sprint("card:", ids[0])
	testkit.Equal(t, "groups", groups(""), []string{"a5", "c1", "b1"})
	testkit.Equal(t, "one group", groups("subject="+a), []string{"a5"})
	reader.Do("GET /inbox/groups?subject=7", nil).Refused(http.StatusUnprocessableEntity, "invalid")

	items := list(reader).Items
	owner.Do("POST /inbox/read", JSON{"up_to_id": items[0].ID}).OK()
	testkit.Equal(t, "unread groups after someone else's marking", page("").Unread, 3)
	reader.Do("POST /inbox/read", JSON{"subject": a, "up_to_id": items[0].ID}).OK()
	reader.Do("POST /inbox/read", JSON{"ids": []int64{items[3].ID}}).OK()
	testkit.Equal(t, "unread", groups("unread=true"), []string{"b1"})
	owner.Do("POST /inbox/unread", JSON{"ids": []int64{items[0].ID}}).OK()
	reader.Do("POST /inbox/unread", JSON{"ids": []int64{items[7].ID}}).OK()
	testkit.Equal(t, "unread after marking the oldest", groups("unread=true"), []string{"b1", "a1"})

	app.SQL.Exec(`INSERT INTO inbox_items (user_id, board_id, card_id, kind)
		SELECT $1, $2, id, 'assignment' FROM generate_series(1, 10), unnest($3::bigint[]) AS id`, reader.ID, board.ID, seedCards(app, owner, board.Todo, 200))
	testkit.Equal(t, "unread groups of very many", page("").Unread, 100)
	read := app.SQL.RowsRead(fmt.Sprintf("SELECT * FROM inbox_groups(%d, false, 1000000, 20)", reader.ID), "inbox_items", "cards")
	testkit.Equal(t, fmt.Sprint("whether ", read, " rows are few for a page"), read < 100, true)

	app.SQL.Exec("UPDATE inbox_items SET expires_at = now() WHERE id <> $1", items[0].ID)
	app.SQL.Exec("SELECT enqueue_job('expire_inbox_items', '{}')")
	testkit.Eventually(t, "old items are gone", func() bool { return len(list(reader).Items) == 1 })
}

func TestAMentionStaysInSight(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	reader := owner.Add(board, app.User("Reader"), "viewer")
	id := owner.NewCard(board.Todo, "a").ID
	owner.Edit(id, JSON{"version": 1, "description": strings.Repeat("Some background. ", 30) + "So @reader signs it."})
	for n := range 6 {
		comment(owner, id, strconv.Itoa(n))
	}
	app.SQL.NotifyWatchers()
	items := testkit.Call[inbox.InboxGroupPage](reader, "GET /inbox/groups", nil).Groups[0].Items
	testkit.Equal(t, "excerpts", api.Map(items, func(item inbox.InboxItem) string { return item.Excerpt }),
		[]string{"5", "4", "3", "2", "1", "…Some background. So @reader signs it."})
}
