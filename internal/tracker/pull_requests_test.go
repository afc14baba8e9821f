package tracker_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
	"example.com/laneway/internal/tracker"
)

type Pull = fakegithub.Pull

// following gives a board with the key WEB that follows pull requests only, and its cards WEB-1 and WEB-2.
func following(t *testing.T) (r *fixture, first, second int64) {
	r = newFixture(t)
	r.owner.Do(fmt.Sprintf("PATCH /boards/%d", r.board.ID), JSON{"key": "WEB"}).OK()
	first, second = r.owner.NewCard(r.board.Todo, "Renew the certificate").ID, r.owner.NewCard(r.board.Todo, "Other").ID
	r.owner.Do(r.route("PUT", ""), JSON{
		"repository": fakegithub.Repository, "token": fakegithub.Token, "sync_issues": false, "pull_requests": true,
		"review_column_id": r.board.Doing, "merged_column_id": r.board.Done,
	}).OK()
	return r, first, second
}

func (r *fixture) pullRequests(id int64) tracker.CardPullRequests {
	return testkit.Call[tracker.CardPullRequests](r.owner, fmt.Sprintf("GET /cards/%d/pull-requests", id), nil)
}

// expectCard polls, and then checks a card's column and the state that its face shows.
func (r *fixture) expectCard(when string, id, column int64, state string) {
	r.t.Helper()
	r.poll()
	c := r.owner.Card(id)
	testkit.Equal(r.t, when, []any{r.status().Problem, c.ColumnID, c.PullRequest}, []any{"", column, state})
}

func TestAPullRequestShowsOnItsCardAndMovesIt(t *testing.T) {
	r, id, other := following(t)
	r.github.Add(Issue{Title: "An issue, which is not wanted"})
	name := r.pullRequests(id).BranchName
	r.github.SetBranches(name, "web-1-web-2/#x", "web-99")
	before := r.rev()
	r.expectCard("with a branch", id, r.board.Todo, "")
	testkit.Equal(t, "screens are told", r.rev(), before+1)
	testkit.Equal(t, "branches", r.pullRequests(id).Branches, []tracker.Branch{
		{Name: "web-1-renew-the-certificate", URL: r.github.URL + "/acme/website/tree/" + name},
		{Name: "web-1-web-2/#x", URL: r.github.URL + "/acme/website/tree/web-1-web-2/%23x"},
	})

	number := r.github.Add(Issue{Title: "Renew, as #2 asks", Body: "Fixes #2. See WEB-2.", PullRequest: true, Pull: Pull{Branch: name, Draft: true}})
	r.expectCard("as a draft", id, r.board.Todo, "draft")
	r.github.Edit(number, func(i *Issue) { i.Draft = false })
	r.expectCard("when it is ready", id, r.board.Doing, "open")
	r.owner.Move(id, JSON{"column_id": r.board.Todo})
	r.github.Edit(number, func(i *Issue) { i.Title = "Renew" })
	r.expectCard("after a person moved it back", id, r.board.Todo, "open")
	r.github.Merge(number)
	r.github.SetBranches()
	r.expectCard("when it is merged", id, r.board.Done, "merged")
	r.expectCard("the card with that bare number", other, r.board.Todo, "")

	shown := r.pullRequests(id)
	testkit.Equal(t, "branches and cards", []int{len(shown.Branches), r.count("cards")}, []int{0, 2})
	testkit.Equal(t, "pull request", shown.PullRequests, []tracker.PullRequest{{
		Repository: fakegithub.Repository, Number: 2, Title: "Renew", URL: r.github.URL + "/acme/website/pull/2",
		Branch: name, State: "merged", UpdatedAt: r.github.Issue(number).UpdatedAt,
	}})
	events := testkit.Call[card.HistoryPage](r.owner, fmt.Sprintf("GET /cards/%d/history?limit=2", id), nil).Events
	testkit.Equal(t, "history", testkit.Tally(api.Map(events, func(e card.HistoryEvent) string { return e.ActorName + " " + *e.To })),
		map[string]int{"GitHub Done": 1, "GitHub acme/website#2 merged": 1})
	r.expectRestWith(r.github.TakeRequests, "GET 304", "GET 304")
}

func TestWhatDoesNotMoveACard(t *testing.T) {
	r, id, other := following(t)
	elsewhere := r.owner.NewCard(r.owner.NewBoard("Private").Todo, "Elsewhere")
	past := time.Now().Add(-time.Hour).Truncate(time.Second)
	r.github.Add(Issue{Title: "WEB-1", PullRequest: true, Closed: true, Pull: Pull{MergedAt: &past}})
	r.expectCard("a merge from before it was connected", id, r.board.Todo, "merged")
	r.github.Add(Issue{Title: "WEB-1 " + elsewhere.Key, PullRequest: true, Pull: Pull{FromFork: true}})
	r.expectCard("one from a fork", id, r.board.Todo, "open")
	r.expectCard("a key of another board", elsewhere.ID, elsewhere.ColumnID, "")

	one, two := r.github.Add(Issue{Title: "web-1: one", PullRequest: true}), r.github.Add(Issue{Title: "Two", Body: "Closes WEB-1", PullRequest: true})
	r.github.Merge(one)
	r.expectCard("a merge while another is open", id, r.board.Doing, "open")
	r.github.Merge(two)
	r.expectCard("the last merge", id, r.board.Done, "open")
	late := r.github.Add(Issue{Title: "WEB-1 again", PullRequest: true})
	r.expectCard("one for a finished card", id, r.board.Done, "open")

	r.owner.Do(r.route("PATCH", ""), JSON{"review_column_id": nil}).OK()
	r.github.Edit(late, func(i *Issue) { i.Title = "WEB-2" })
	r.expectCard("with no column chosen", other, r.board.Todo, "open")
	testkit.Equal(t, "left on the card that it no longer names", len(r.pullRequests(id).PullRequests), 4)
}

func TestEditingAMergedPullRequestFromAForkMovesNoCard(t *testing.T) {
	r, id, other := following(t)
	named := r.github.Add(Issue{Title: "WEB-1", PullRequest: true, Pull: Pull{FromFork: true}})
	unnamed := r.github.Add(Issue{Title: "A typo", PullRequest: true, Pull: Pull{FromFork: true}})
	r.github.Merge(named)
	r.github.Merge(unnamed)
	r.expectCard("the card that it named", id, r.board.Done, "merged")
	testkit.Equal(t, "from a fork", r.pullRequests(id).PullRequests[0].FromFork, true)

	r.github.Edit(named, func(i *Issue) { i.Title = "WEB-2" })
	r.expectCard("one that it names instead", other, r.board.Todo, "merged")
	r.github.Advance(time.Minute)
	r.github.Edit(unnamed, func(i *Issue) { i.Body = "Fixes WEB-2" })
	r.expectCard("one that is the first it names", other, r.board.Todo, "merged")
}

func TestACardThatCannotMoveSaysWhy(t *testing.T) {
	r, id, other := following(t)
	r.limit(r.board.Doing, 1)
	r.github.Add(Issue{Title: "WEB-2", PullRequest: true})
	r.expectCard("the first", other, r.board.Doing, "open")
	r.github.Add(Issue{Title: "WEB-1", PullRequest: true})
	r.expectCard("the second", id, r.board.Todo, "open")
	testkit.Equal(t, "problem", r.pullRequests(id).PullRequests[0].Problem, "The card was not moved. “Doing” is full: its limit is 1.")
	r.app.SQL.CheckInvariants()
}

func TestATokenThatCannotReadPullRequestsIsExplained(t *testing.T) {
	r, id, _ := following(t)
	r.github.SetFault(func(w http.ResponseWriter, request *http.Request, serve func(http.ResponseWriter)) {
		if strings.Contains(request.URL.Path, "/git/") {
			w.WriteHeader(http.StatusForbidden)
		} else {
			serve(w)
		}
	})
	r.poll()
	const why = "The token is not allowed to read the repository's pull requests and contents."
	testkit.Equal(t, "board and card", []string{r.readBoard().SyncProblem, r.pullRequests(id).Problem}, []string{why, "Syncing has stopped. " + why})

	r.connect(nil).OK()
	testkit.Equal(t, "turning it on", r.owner.Do(r.route("PATCH", ""), JSON{"pull_requests": true}).Refused(http.StatusUnprocessableEntity, "github_refused").Detail, why)
}

func TestATokenThatCannotReadIssuesIsRefusedAtOnce(t *testing.T) {
	r := newFixture(t)
	r.github.SetFault(func(w http.ResponseWriter, request *http.Request, serve func(http.ResponseWriter)) {
		if strings.HasSuffix(request.URL.Path, "/issues") {
			w.WriteHeader(http.StatusForbidden)
		} else {
			serve(w)
		}
	})
	r.connect(nil).Refused(http.StatusUnprocessableEntity, "github_refused")
	r.connect(JSON{"sync_issues": false, "pull_requests": true}).OK()
}

func TestWhatNamesACard(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"WEB-12": "WEB-12", "ann/web-12_fix": "WEB-12", "fix-web-12-now": "WEB-12", "[WEB-1, APP2-3]: WEB-1.": "WEB-1 APP2-3",
		"#12": "", "12-fix": "", "WEB-012": "", "WEB-12a": "", "éWEB-12": "", "bump/web-1.2.3": "",
	} {
		testkit.Equal(t, text, strings.Join(tracker.KeysIn(text), " "), want)
	}
	testkit.Equal(t, "a description", tracker.KeysOfPullRequest("WEB-1", "Like WEB-2. Fixes WEB-3, WEB-4 and WEB-5, prefixes WEB-6, closes #7.\nResolves: web-8."),
		[]string{"WEB-1", "WEB-3", "WEB-4", "WEB-5", "WEB-8"})
	testkit.Equal(t, "a branch", tracker.BranchName("WEB-12", "Don’t crème the `$(brûlée)`..lock"), "web-12-dont-creme-the-brulee-lock")
}

func FuzzBranchName(f *testing.F) {
	f.Add("Web 3 launch")
	f.Add("更新 " + strings.Repeat("long ", 30))
	safe := regexp.MustCompile(`^web-12(-[a-z0-9]+)*$`)
	f.Fuzz(func(t *testing.T, title string) {
		name := tracker.BranchName("WEB-12", title)
		testkit.Equal(t, name, safe.MatchString(name) && len(name) <= 60 && slices.Index(tracker.KeysIn(name), "WEB-12") == 0, true)
		testkit.Equal(t, "keys are bounded", len(tracker.KeysOfPullRequest(title, title)) <= 20, true)
	})
}

func TestAPullRequestReachesWebhooks(t *testing.T) {
	r, id, _ := following(t)
	received := new(testkit.Log)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) { _, _ = io.Copy(received, request.Body) }))
	t.Cleanup(receiver.Close)
	r.owner.Do(fmt.Sprintf("POST /boards/%d/webhooks", r.board.ID), JSON{"url": receiver.URL}).OK()
	r.github.Add(Issue{Title: "WEB-1", PullRequest: true})
	r.expectCard("when it is opened", id, r.board.Doing, "open")
	testkit.Eventually(t, "both events arrive", func() bool {
		return strings.Contains(received.String(), "acme/website#1 open") && strings.Contains(received.String(), "card.moved")
	})
}
