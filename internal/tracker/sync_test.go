package tracker_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/card"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
	"example.com/laneway/internal/tracker"
)

func TestIssuesBecomeCardsAndChangesGoBothWays(t *testing.T) {
	r := connected(t, Issue{Title: "Open", Body: "One\n\nTwo", Labels: []string{"bug"}}, Issue{Title: "Closed", Closed: true},
		Issue{Title: "A pull request", PullRequest: true})
	testkit.Equal(t, "columns", [][]string{r.owner.Titles(r.board.Todo), r.owner.Titles(r.board.Done)}, [][]string{{"Open"}, {"Closed"}})
	c := r.cardOf(1)
	testkit.Equal(t, "description", c.Description, "One\n\nTwo")
	testkit.Equal(t, "issue", r.issueOf(c.ID).Issue,
		&tracker.Issue{
			Provider: "github", Host: strings.TrimPrefix(r.github.URL, "http://"),
			Repository: fakegithub.Repository, Number: 1, URL: r.github.URL + "/acme/website/issues/1", State: "open",
		})

	r.owner.Move(c.ID, JSON{"column_id": r.board.Doing})
	r.settle()
	testkit.Equal(t, "requests for a move between open columns", r.github.TakeRequests(), nil)

	r.edit(c.ID, "title", "Renamed here")
	r.owner.Do(fmt.Sprintf("DELETE /cards/%d/labels/%d", c.ID, c.LabelIDs[0]), nil).OK()
	r.owner.Move(c.ID, JSON{"column_id": r.board.Done})
	r.settle()
	testkit.Equal(t, "requests", r.github.TakeRequests(), []string{"GET 200", "PATCH 200"})
	i := r.github.Issue(1)
	testkit.Equal(t, "issue", fmt.Sprint(i.Title, i.Closed, i.Labels, i.Reason), fmt.Sprint("Renamed here", true, []string{}, "completed"))

	r.github.Edit(1, func(i *Issue) { i.Title, i.Closed, i.Labels = "Renamed there", false, []string{"BUG", "new"} })
	r.poll()
	testkit.Equal(t, "to do", r.owner.Titles(r.board.Todo), []string{"Renamed there"})
	testkit.Equal(t, "labels", r.labels(c.ID), []string{"bug", "new"})
	for _, event := range testkit.Call[card.HistoryPage](r.owner, fmt.Sprintf("GET /cards/%d/history?limit=4", c.ID), nil).Events {
		testkit.Equal(t, "who changed the "+event.Field, event.ActorName, "GitHub")
	}
	r.expectRest()
}

func TestTheLaterChangeWinsAndBothAreInTheHistory(t *testing.T) {
	for name, want := range map[string]struct {
		skew        time.Duration
		title, body string
		clashes     []string
	}{
		"issue": {time.Minute, "There", "A here\n\nB there\n\nC there",
			[]string{"description: A here\n\nB here\n\nC < A\n\nB there\n\nC there", "title: Here < There"}},
		"card": {-time.Minute, "Here", "A here\n\nB here\n\nC there",
			[]string{"description: A\n\nB there\n\nC there < A here\n\nB here\n\nC", "title: There < Here"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := connected(t, Issue{Title: "First", Body: "A\n\nB\n\nC", UpdatedAt: time.Now().Add(-time.Hour).Truncate(time.Second)})
			id := r.cardOf(1).ID
			r.edit(id, "title", "Here")
			r.edit(id, "description", "A here\n\nB here\n\nC")
			r.github.Advance(want.skew)
			r.github.Edit(1, func(i *Issue) { i.Title, i.Body = "There", "A\n\nB there\n\nC there" })
			r.settle()

			c, i := r.cardOf(1), r.github.Issue(1)
			testkit.Equal(t, "both sides", []string{c.Title, i.Title, strings.TrimSpace(c.Description), i.Body}, []string{want.title, want.title, want.body, want.body})
			testkit.Equal(t, "clashes", r.clashes(id), want.clashes)
			r.expectRest()
		})
	}
}

func TestAWebhookThatOvertakesTheReplyMakesNoTwin(t *testing.T) {
	r := connected(t)
	secret := r.status().WebhookSecret
	r.github.SetFault(fakegithub.On("POST", func(w http.ResponseWriter, _ *http.Request, serve func(http.ResponseWriter)) {
		serve(w)
		r.deliver(secret, `{"action":"opened"}`).OK()
		r.deliver(secret, `{"action":"opened"}`).OK()
		testkit.Equal(t, "a second sync run can start", r.syncOnce(t.Context()), false)
	}))
	r.owner.NewCard(r.board.Todo, "New")
	r.settle()
	testkit.Equal(t, "requests", r.github.TakeRequests(), []string{"POST 201", "GET 200"})
	testkit.Equal(t, "cards and issues", []int{r.count("cards"), len(r.github.Issues())}, []int{1, 1})
	r.expectRest()
}

func TestAnUnansweredCreateIsNotRepeatedWhileTheListMayLag(t *testing.T) {
	r := connected(t)
	r.github.SetFault(fakegithub.On("POST", fakegithub.LoseReply))
	id := r.owner.NewCard(r.board.Done, "New").ID
	r.settle()
	r.github.SetFault(nil)

	r.github.Edit(1, func(i *Issue) { i.Gone = http.StatusNotFound })
	r.owner.Do(r.route("POST", "/sync"), nil).OK()
	r.settle()
	r.github.Edit(1, func(i *Issue) { i.Gone = 0 })
	r.poll()
	testkit.Equal(t, "cards and issues", []int{r.count("cards"), len(r.github.Issues())}, []int{1, 1})
	testkit.Equal(t, "state", r.issueOf(id).Issue.State, "closed")
}

func TestOurUnansweredWriteIsNoChangeWhenItComesBack(t *testing.T) {
	r := connected(t, Issue{Title: "First"})
	id := r.cardOf(1).ID
	r.github.Advance(time.Minute) // so that it would win a clash
	r.github.SetFault(fakegithub.On("PATCH", fakegithub.LoseReply))
	r.edit(id, "title", "Second")
	r.settle()
	r.github.SetFault(nil)
	r.edit(id, "title", "Third")
	r.poll()
	testkit.Equal(t, "title", r.github.Issue(1).Title, "Third")
	testkit.Equal(t, "clashes", r.clashes(id), nil)
}

func TestNothingIsDeletedBecauseOfTheOtherSide(t *testing.T) {
	r := connected(t, Issue{Title: "Deleted here"}, Issue{Title: "Deleted there"}, Issue{Title: "Transferred"}, Issue{Title: "Hidden"})
	doomed, lastUpdate := r.cardOf(1).ID, r.github.Issue(4).UpdatedAt
	r.owner.Do(fmt.Sprintf("POST /cards/%d/archive", doomed), nil).OK()
	r.settle()
	r.owner.Do(fmt.Sprintf("DELETE /cards/%d", doomed), nil).OK()
	r.github.Edit(1, func(i *Issue) { i.Body = "Still wanted" })
	for number, status := range map[int]int{2: http.StatusGone, 3: http.StatusMovedPermanently, 4: http.StatusNotFound} {
		r.github.Edit(number, func(i *Issue) { i.Gone = status })
		r.edit(r.cardOf(number).ID, "description", "Edited")
	}
	r.poll()

	testkit.Equal(t, "cards", r.count("cards"), 3)
	testkit.Equal(t, "closed", r.github.Issue(1).Closed, false)
	for number, words := range map[int]string{2: "was deleted", 3: "was transferred", 4: "cannot find"} {
		testkit.Equal(t, words, strings.Contains(r.issueOf(r.cardOf(number).ID).Problem, words), true)
	}
	r.expectRest()

	r.github.Edit(4, func(i *Issue) { i.Gone, i.UpdatedAt = 0, lastUpdate })
	r.poll()
	testkit.Equal(t, "once it is back", r.github.Issue(4).Body, "Edited")
	testkit.Equal(t, "cards with problems", len(r.status().CardProblems), 2)
}

func TestAnArchivedCardCatchesUpWhenRestored(t *testing.T) {
	r := connected(t, Issue{Title: "First"})
	id := r.cardOf(1).ID
	r.owner.Do(fmt.Sprintf("POST /cards/%d/archive", id), nil).OK()
	r.github.Edit(1, func(i *Issue) { i.Closed = true })
	r.expectRest()
	r.owner.Do(fmt.Sprintf("POST /cards/%d/restore", id), nil).OK()
	r.settle()
	testkit.Equal(t, "done", r.owner.Titles(r.board.Done), []string{"First"})
	testkit.Equal(t, "closed", r.github.Issue(1).Closed, true)
}

func TestWhatOneSideCannotHoldStaysWholeOnTheOther(t *testing.T) {
	nested := strings.Repeat(">", 500) + " deep\x00"
	r := connected(t, Issue{Title: "First", Body: nested})
	r.owner.Do(r.route("PATCH", ""), JSON{"token": fakegithub.TriageToken}).OK()
	id := r.cardOf(1).ID
	testkit.Equal(t, "shown as code", strings.HasPrefix(r.cardOf(1).Description, "    >>>"), true)

	title := strings.Repeat("é", 300)
	r.edit(id, "title", title)
	r.owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", id, r.owner.NewLabel(r.board, "bug")), nil).OK()
	r.expectRest()
	testkit.Equal(t, "says that labels were dropped", strings.Contains(r.issueOf(id).Problem, "push access"), true)
	testkit.Equal(t, "titles", []string{r.cardOf(1).Title, r.github.Issue(1).Title}, []string{title, strings.Repeat("é", 255) + "…"})

	r.edit(id, "description", strings.Repeat("long ", 20_000))
	r.owner.Do(r.route("PATCH", ""), JSON{"token": fakegithub.Token}).OK()
	r.expectRest()
	testkit.Equal(t, "says that it is too long", strings.Contains(r.issueOf(id).Problem, "longer than"), true)
	testkit.Equal(t, "body", r.github.Issue(1).Body, nested)
	testkit.Equal(t, "labels, with push access", r.github.Issue(1).Labels, []string{"bug"})
}

func TestARenamedRepositoryIsFollowed(t *testing.T) {
	r := newFixture(t)
	r.addOldIssues(201)
	r.connect(nil).OK()
	r.settle()
	r.github.Rename("acme/site")
	r.edit(r.cardOf(2).ID, "title", "Second")
	r.poll()
	testkit.Equal(t, "name and title", []string{r.status().Repository, r.github.Issue(2).Title}, []string{"acme/site", "Second"})
	testkit.Equal(t, "the oldest link", r.issueOf(r.cardOf(1).ID).Issue.URL, r.github.URL+"/acme/site/issues/1")
	r.expectRest()
}

func TestARepositoryThatTakesTheOldNameHasNoPartInTheSync(t *testing.T) {
	r, usurper := connected(t, Issue{Title: "First"}), fakegithub.Start(t)
	usurper.Add(Issue{Title: "Planted over the first", UpdatedAt: time.Now().Add(time.Hour)})
	usurper.Add(Issue{Title: "Planted"})
	r.github.Rename("acme/site")
	r.github.ReuseName(usurper)

	r.edit(r.cardOf(1).ID, "description", "Private")
	r.owner.NewCard(r.board.Doing, "New")
	r.poll()
	testkit.Equal(t, "requests to the usurper", usurper.TakeRequests(), nil)
	testkit.Equal(t, "to do", r.owner.Titles(r.board.Todo), []string{"First"})
	testkit.Equal(t, "issues", []any{len(r.github.Issues()), r.github.Issue(1).Body}, []any{2, "Private"})
	r.expectRest()
}

func TestInstancesSyncByThemselves(t *testing.T) {
	eager := func(c *server.Config) {
		c.Trackers.CheckEvery, c.Jobs.PollInterval = 10*time.Millisecond, 10*time.Millisecond
	}
	r := newFixture(t, eager)
	r.app.Sibling(r.github.Configure, eager)
	r.connect(JSON{"create_issues": true}).OK()
	r.owner.NewCards(r.board.Todo, "One", "Two", "Three")
	testkit.Eventually(t, "the cards have issues", func() bool { return r.status().LinkedCards == 3 })

	r.github.Add(Issue{Title: "Four"})
	r.deliver(r.status().WebhookSecret, `{"action":"opened"}`).OK()
	testkit.Eventually(t, "the issue has a card", func() bool { s := r.status(); return s.LinkedCards == 4 && !s.Syncing })
	testkit.Equal(t, "cards and issues", []int{r.count("cards"), len(r.github.Issues())}, []int{4, 4})
}

func TestLabelsKeepTheirHue(t *testing.T) {
	t.Parallel()
	for hex, want := range map[string]string{"d73a4a": "red", "0075ca": "blue", "cfd3d7": "gray", "e4e669": "yellow", "7057ff": "purple", "": "gray"} {
		testkit.Equal(t, hex, tracker.NearestColor(hex), want)
	}
}
