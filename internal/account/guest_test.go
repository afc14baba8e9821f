package account_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

// What a guest may call is in the server's test of every operation. This is the rest.
func TestGuests(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	admin, stranger := app.Admin("Admin"), app.User("Stranger")
	guest := owner.Add(board, app.User("Contractor"), "editor")
	edit := func(user *testkit.Client, patch JSON) testkit.Reply {
		return admin.Do(fmt.Sprintf("PATCH /accounts/%d", user.ID), patch)
	}
	found := func(by *testkit.Client, query string) []string {
		return api.Map(testkit.Call[account.UserList](by, "GET /users?q="+query, nil).Users, func(p api.Person) string { return p.Name })
	}

	socket, _ := owner.Watch(board.ID)
	testkit.Equal(t, "is a guest", testkit.Decode[account.Account](edit(guest, JSON{"is_guest": true})).IsGuest, true)
	socket.Expect("reload")
	members := owner.View(board.ID, "").Board.Members
	testkit.Equal(t, "marked among the members", api.Map(members, func(m api.Member) bool { return m.IsGuest }), []bool{true, false})

	testkit.Equal(t, "whom a guest finds", found(guest, ""), []string{"Contractor", "Owner"})
	testkit.Equal(t, "by a stranger's address", found(guest, stranger.Email), []string{})
	testkit.Equal(t, "whom others find", found(stranger, "contr"), []string{"Contractor"})

	// A refusal must not tell a guest whether an id is somebody's.
	card := owner.NewCard(board.Todo, "Card").ID
	for _, route := range []string{
		fmt.Sprintf("PUT /cards/%d/assignees/%%d", card),
		fmt.Sprintf("PUT /boards/%d/members/%%d", board.ID),
		fmt.Sprintf("GET /boards/%d/members/%%d/card-count", board.ID),
		fmt.Sprintf("GET /boards/%d/view?assignee=%%d", board.ID),
		fmt.Sprintf("DELETE /boards/%d/members/%d?hand_to=%%d", board.ID, guest.ID),
	} {
		answer := func(id int64) string {
			text := guest.Do(fmt.Sprintf(route, id), JSON{"role": "viewer"}).Body
			return strings.ReplaceAll(string(text), fmt.Sprint(id), "ID")
		}
		testkit.Equal(t, route, answer(stranger.ID), strings.ReplaceAll(answer(999_999), fmt.Sprint(stranger.ID), "ID"))
	}

	leaver := app.User("Leaver")
	leaver.NewBoard("Left")
	edit(leaver, JSON{"active": false}).OK()
	for name, reply := range map[string]testkit.Reply{
		"a guest as admin":      edit(guest, JSON{"is_admin": true}),
		"an admin as guest":     edit(admin, JSON{"is_guest": true}),
		"an owner as guest":     edit(owner, JSON{"is_guest": true}),
		"a guest as owner":      owner.Do(fmt.Sprintf("PUT /boards/%d/members/%d", board.ID, guest.ID), JSON{"role": "owner"}),
		"a handover to a guest": admin.Do(fmt.Sprintf("POST /accounts/%d/handover", leaver.ID), JSON{"to_user_id": guest.ID}),
	} {
		testkit.Equal(t, "whether the refusal of "+name+" says why", strings.Contains(reply.Refused(http.StatusConflict, "guest").Detail, "guest"), true)
	}
	testkit.Equal(t, "the members after all that", owner.View(board.ID, "").Board.Members, members)

	edit(guest, JSON{"is_guest": false}).OK()
	guest.NewBoard("Own")

	// Of the two at once, exactly one passes.
	for round := range 8 {
		user := owner.Add(board, app.User(fmt.Sprint("Racer", round)), "editor")
		statuses := testkit.Concurrently(2, func(i int) int {
			if i == 0 {
				return edit(user, JSON{"is_guest": true}).Status
			}
			return owner.Do(fmt.Sprintf("PUT /boards/%d/members/%d", board.ID, user.ID), JSON{"role": "owner"}).Status
		})
		testkit.Equal(t, "making a guest and an owner", testkit.Tally(statuses), map[int]int{http.StatusOK: 1, http.StatusConflict: 1})
	}
}
