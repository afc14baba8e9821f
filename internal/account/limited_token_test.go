package account_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

func TestLimitedTokenFindsNothingOfOtherBoards(t *testing.T) {
	app, owner, open := testkit.StartWithBoard(t)
	hidden := owner.NewBoard("Secret board")
	colleague := owner.Add(open, app.User("Colleague"), "editor")
	owner.Add(hidden, colleague, "editor")
	plain, secret := owner.NewCard(open.Todo, "Plain plan").ID, owner.NewCard(hidden.Todo, "Secret plan").ID
	child := owner.NewCard(hidden.Todo, "Secret child").ID
	owner.Edit(plain, JSON{"parent_id": secret})
	owner.Edit(child, JSON{"parent_id": plain})
	for _, id := range []int64{plain, secret} {
		colleague.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", id, owner.ID), nil).OK()
	}

	for _, boards := range [][]int64{{}, {open.ID, app.User("Stranger").NewBoard("Theirs").ID}} {
		owner.Do("POST /tokens", JSON{"name": "Bad", "scope": "write", "board_ids": boards}).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	script, _ := withToken(owner, JSON{"scope": "write", "board_ids": []int64{open.ID}})

	for _, read := range []string{
		"/boards", "/search?q=plan", "/me/cards", "/inbox", "/inbox/groups", fmt.Sprintf("/cards?ids=%d,%d", plain, secret),
		fmt.Sprintf("/cards/%d/children", plain),
	} {
		shows := func(c *testkit.Client) bool {
			return strings.Contains(string(c.Do("GET "+read, nil).OK().Body), "Secret")
		}
		testkit.Eventually(t, read+" shows it to the session", func() bool { return shows(owner) })
		testkit.Equal(t, read+" shows it to the token", shows(script), false)
	}
	script.Do(fmt.Sprintf("POST /cards/%d/move", plain), JSON{"column_id": hidden.Todo}).Refused(http.StatusNotFound, "not_found")
	script.Do("POST /boards", JSON{"name": "New"}).Refused(http.StatusForbidden, "limited_token")

	socket, _ := script.Watch(open.ID)
	socket.Send(JSON{"type": "subscribe", "board_id": hidden.ID})
	testkit.Equal(t, "subscribing to another board", socket.Next("subscribed", "error").Type, "error")

	// Its writes share commits and connections with the same user's others, and roll up onto the hidden board.
	moving := owner.NewCards(open.Todo, strings.Fields(strings.Repeat("card ", 60))...)
	statuses := testkit.Concurrently(len(moving), func(i int) string {
		caller, name := owner, "session"
		if i%2 == 0 {
			caller, name = script, "token"
		}
		return fmt.Sprint(name, " ", caller.Do(fmt.Sprintf("PATCH /cards/%d", moving[i]), JSON{"estimate": 1}).Status,
			caller.Do(fmt.Sprintf("POST /cards/%d/move", moving[i]), JSON{"column_id": hidden.Todo}).Status,
			caller.Do(fmt.Sprintf("GET /cards/%d", secret), nil).Status)
	})
	testkit.Equal(t, "answers", testkit.Tally(statuses), map[string]int{"session 200 200 200": 30, "token 200 404 404": 30})
	script.Move(plain, JSON{"column_id": open.Done})
}

func TestLimitedTokenLosesBoardsWithItsUserAndGainsNoOthers(t *testing.T) {
	app, owner, lent := testkit.StartWithBoard(t)
	user := owner.Add(lent, app.User("Borrower"), "editor")
	doomed := user.NewBoard("Doomed")
	user.NewCard(user.NewBoard("Secret board").Todo, "Secret plan")
	script, _ := withToken(user, JSON{"scope": "write", "board_ids": []int64{lent.ID, doomed.ID}})

	user.Do(fmt.Sprintf("POST /boards/%d/archive", doomed.ID), nil).OK()
	onLent, _ := script.Watch(lent.ID)
	onDoomed, _ := script.Watch(doomed.ID)
	owner.Do(fmt.Sprintf("DELETE /boards/%d/members/%d", lent.ID, user.ID), nil).OK()
	user.Do(fmt.Sprintf("DELETE /boards/%d", doomed.ID), nil).OK()
	owner.NewCard(lent.Todo, "Secret later plan")

	for _, socket := range []*testkit.Socket{onLent, onDoomed} {
		testkit.Equal(t, "reason", socket.Next("unsubscribed", "changed").Reason, "revoked")
	}
	for _, read := range []string{"/boards", "/search?q=plan"} {
		testkit.Equal(t, read+" shows something", strings.Contains(string(script.Do("GET "+read, nil).OK().Body), `"id"`), false)
	}
}
