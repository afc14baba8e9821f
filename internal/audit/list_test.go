package audit_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"example.com/laneway/internal/audit"
	"example.com/laneway/internal/testkit"
)

func TestTheLogIsFilteredAndPaged(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin, bob, cat := app.Admin("Ann"), app.User("Bob"), app.User("Cat")
	board := bob.NewBoard("Été 100%")
	log := follow(admin)
	bob.Add(board, cat, "viewer")
	team := create(admin, JSON{"name": "Design"}, "POST /teams").ID
	script := app.Anonymous()
	script.Token = create(cat, JSON{"name": "Chart", "scope": "read", "board_ids": []int64{board.ID}}, "POST /tokens").Token
	do(cat, JSON{"name": "Catherine"}, "PATCH /me")
	entries := log.news()
	at := func(i int) string { return entries[i].At.Format(time.RFC3339Nano) }

	for query, want := range map[string][]int{
		"":                                  {4, 3, 2, 1, 0},
		"subject=team,token":                {3, 1},
		fmt.Sprint("actor_id=", bob.ID):     {0},
		fmt.Sprint("user_id=", cat.ID):      {4, 3, 0},
		fmt.Sprint("board_id=", board.ID):   {3, 0},
		fmt.Sprint("team_id=", team):        {2, 1},
		"until=" + at(2):                    {1, 0},
		"q=ETE":                             {3, 0},
		"q=%25":                             {3, 0},
		"q=catherine":                       {4, 3, 0},
		"q=cat@example.com&subject=account": {4},
		"q=nobody":                          {},
	} {
		got, wanted := []audit.AuditEntry{}, []audit.AuditEntry{}
		for cursor := new(""); cursor != nil; {
			page := list(admin, "limit=2&since="+at(0)+"&cursor="+*cursor+"&"+query)
			got, cursor = append(got, page.Entries...), page.NextCursor
		}
		for _, i := range want {
			wanted = append(wanted, entries[i])
		}
		testkit.Equal(t, query, texts(got), texts(wanted))
	}

	for _, query := range []string{"subject=card", "since=yesterday", "cursor=x", "user_id=0", "q=%00"} {
		testkit.Equal(t, query, admin.Do("GET /audit-log?"+query, nil).Status, http.StatusUnprocessableEntity)
	}
	do(admin, JSON{"is_admin": true}, "PATCH /accounts/%d", cat.ID)
	script.Do("GET /audit-log", nil).Refused(http.StatusForbidden, "limited_token")
}

func TestEntriesAreKeptForTwoYears(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	app.User("Old")
	app.User("Recent")
	app.SQL.Exec("UPDATE audit_log SET at = at - interval '2 years' + CASE user_name WHEN 'Old' THEN '-1 day' ELSE interval '1 day' END")

	app.Stop() // so that the next instance leads, and starts the periodic jobs
	app.Sibling()
	testkit.Eventually(t, "only the recent entry is left", func() bool {
		return testkit.Value[string](app.SQL, "SELECT coalesce(string_agg(user_name, ' '), '') FROM audit_log") == "Recent"
	})
}
