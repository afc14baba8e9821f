package tracker_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
)

// choking answers with this status to any request that has the word in it.
func choking(word string, status int) fakegithub.Fault {
	return func(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if bytes.Contains(body, []byte(word)) {
			w.WriteHeader(status)
		} else {
			serve(w)
		}
	}
}

func (r *fixture) limit(column int64, cards int) {
	r.owner.Do(fmt.Sprintf("PATCH /columns/%d", column), JSON{"wip_limit": cards, "wip_mode": "hard"}).OK()
}

func TestACardThatGitHubRefusesHoldsUpNoOther(t *testing.T) {
	for _, status := range []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			r := connected(t, Issue{Title: "First"})
			r.github.SetFault(choking("Awkward", status))
			r.edit(r.cardOf(1).ID, "title", "Awkward edit")
			r.owner.NewCards(r.board.Todo, "Awkward card", "Plain")
			r.settle()
			now := r.status()
			testkit.Equal(t, "problem, cards with one, and issues", []any{now.Problem, len(now.CardProblems), len(r.github.Issues())}, []any{"", 2, 2})

			r.github.TakeRequests()
			r.owner.NewCard(r.board.Todo, "Later")
			r.settle()
			testkit.Equal(t, "requests for a later card", r.github.TakeRequests(), []string{"POST 201"})

			r.github.SetFault(nil)
			r.owner.Do(r.route("POST", "/sync"), nil).OK()
			r.poll()
			testkit.Equal(t, "once it is mended", []any{len(r.status().CardProblems), len(r.github.Issues()), r.github.Issue(1).Title}, []any{0, 4, "Awkward edit"})
		})
	}
}

func TestAnOutageIsNotBlamedOnACard(t *testing.T) {
	r := connected(t)
	r.github.SetFault(choking("", http.StatusServiceUnavailable))
	r.owner.NewCards(r.board.Todo, "One", "Two")
	r.settle()
	testkit.Equal(t, "says so", strings.Contains(r.status().Problem, "could not be reached"), true)
	testkit.Equal(t, "cards with problems", r.status().CardProblems, nil)
}

func TestAnIssueThatTheBoardRefusesWaitsAlone(t *testing.T) {
	r := connected(t, Issue{Title: "Open"}, Issue{Title: "Closed", Closed: true})
	r.limit(r.board.Todo, 1)
	r.github.Advance(time.Second) // a change within the second that was last seen goes another way
	r.github.Add(Issue{Title: "New"})
	r.github.Edit(2, func(i *Issue) { i.Closed = false })
	r.github.Edit(1, func(i *Issue) { i.Title = "Renamed" })
	r.owner.NewCard(r.board.Doing, "From the board")
	r.poll()
	testkit.Equal(t, "to do", r.owner.Titles(r.board.Todo), []string{"Renamed"})
	testkit.Equal(t, "problem and issues", []any{r.status().Problem, len(r.github.Issues())}, []any{"", 4})
	full := "“To do” is full: its limit is 1."
	testkit.Equal(t, "waiting", fmt.Sprint(r.status().IssueProblems), fmt.Sprintf("[{2 Closed %s} {3 New %[1]s}]", full))
	testkit.Equal(t, "the card says", r.issueOf(r.cardOf(2).ID).Problem, full)
	r.expectRest()

	r.edit(r.cardOf(2).ID, "description", "Edited meanwhile")
	r.github.Edit(3, func(i *Issue) { i.Title = "Newer" })
	r.poll()
	testkit.Equal(t, "problem", r.status().Problem, "")

	r.limit(r.board.Todo, 3)
	r.poll()
	testkit.Equal(t, "with room", testkit.Tally(r.owner.Titles(r.board.Todo)), map[string]int{"Renamed": 1, "Closed": 1, "Newer": 1})
	testkit.Equal(t, "left over", []any{len(r.status().IssueProblems), len(r.status().CardProblems), r.github.Issue(2).Body}, []any{0, 0, "Edited meanwhile"})
}

func TestOurOwnIssueIsNotCreatedAgainWhileItWaits(t *testing.T) {
	r := connected(t, Issue{Title: "Closed", Closed: true})
	r.limit(r.board.Done, 1)
	r.github.SetFault(fakegithub.On("POST", fakegithub.LoseReply))
	r.owner.NewCard(r.board.Todo, "New")
	r.settle()
	r.github.SetFault(nil)
	r.github.Edit(2, func(i *Issue) { i.Closed = true })
	r.poll()
	testkit.Equal(t, "issues, and those that wait", []int{len(r.github.Issues()), len(r.status().IssueProblems)}, []int{2, 1})
}

func TestATokenThatCanOnlyReadIsNamedAsTheCause(t *testing.T) {
	for _, status := range []int{http.StatusForbidden, http.StatusNotFound} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			r := connected(t, Issue{Title: "Theirs"})
			r.github.SetFault(func(w http.ResponseWriter, request *http.Request, serve func(http.ResponseWriter)) {
				if request.Method == http.MethodGet {
					serve(w)
				} else {
					w.WriteHeader(status)
				}
			})
			edited, added := r.cardOf(1).ID, r.owner.NewCard(r.board.Todo, "Ours").ID
			r.edit(edited, "title", "Renamed")
			r.poll()
			for _, id := range []int64{edited, added} {
				testkit.Equal(t, "the card's problem", r.issueOf(id).Problem,
					"This was not sent, because the token can only read. An owner of the board must enter one with write access to issues.")
			}

			r.github.SetFault(nil)
			r.connect(JSON{"create_issues": true}).OK()
			r.poll()
			testkit.Equal(t, "the title, with a new token", r.github.Issue(1).Title, "Renamed")
		})
	}
}
