package tracker_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
)

func (r *fixture) addOldIssues(count int) {
	start := time.Now().AddDate(-1, 0, 0).Truncate(time.Second)
	for i := range count {
		r.github.Add(Issue{Title: fmt.Sprint("Issue ", i), Closed: i%2 == 0, UpdatedAt: start.Add(time.Duration(i) * time.Minute)})
	}
}

func TestRequestsForFiveThousandIssues(t *testing.T) {
	r := newFixture(t)
	// Nothing analyzes the tables, so plans that are made while they are empty must hold when they are full.
	r.addOldIssues(5000)
	r.connect(nil).OK()
	r.github.TakeRequests()
	r.syncOnce(t.Context())
	for r.status().SyncedAt == nil && r.syncOnce(t.Context()) {
		t.Log("the first sync needs another sync run")
	}
	requests := testkit.Tally(r.github.TakeRequests())
	testkit.Equal(t, "the latest changes, and then each page", requests["GET 200"], 51)
	testkit.Equal(t, "cards out of order", r.count("cards JOIN issue_links ON card_id = id WHERE number <> issue_number"), 0)
	testkit.Equal(t, "cards", r.count("cards"), 5000)
	testkit.Equal(t, "finished today", r.count("memberships WHERE history_missing AND entered_at > now() - interval '1 day'"), 0)

	r.poll()
	testkit.Equal(t, "an idle poll", r.github.TakeRequests(), []string{"GET 304"})

	r.github.Edit(7, func(i *Issue) { i.Title = "Changed" })
	r.poll()
	testkit.Equal(t, "a poll after one change", r.github.TakeRequests(), []string{"GET 200"})
	testkit.Equal(t, "title", r.cardOf(7).Title, "Changed")
}

func TestAnInterruptedReadingGoesOnAndMissesNothing(t *testing.T) {
	r := newFixture(t)
	r.addOldIssues(250)
	r.connect(nil).OK()
	r.github.SetFault(func(w http.ResponseWriter, request *http.Request, serve func(http.ResponseWriter)) {
		if request.URL.Query().Has("after") {
			fakegithub.RateLimit(http.StatusTooManyRequests)(w, request, serve)
		} else {
			serve(w)
		}
	})
	r.settle()
	testkit.Equal(t, "cards so far", r.count("cards"), 100)

	r.github.SetFault(nil)
	r.github.TakeRequests()
	r.github.Edit(1, func(i *Issue) { i.Title = "Changed after it was read" })
	r.poll()
	testkit.Equal(t, "cards", r.count("cards"), 250)
	testkit.Equal(t, "title", r.cardOf(1).Title, "Changed after it was read")
	testkit.Equal(t, "two pages, and the first again", len(r.github.TakeRequests()), 3)
}

func TestTheDailyReadingFindsWhatMovedNoIssueUpTheList(t *testing.T) {
	r := newFixture(t)
	r.addOldIssues(101)
	r.connect(nil).OK()
	r.settle()
	was := r.github.Issue(1).UpdatedAt
	r.github.Edit(1, func(i *Issue) { i.Labels, i.UpdatedAt = []string{"renamed"}, was })
	r.poll()
	testkit.Equal(t, "labels after a poll", r.labels(r.cardOf(1).ID), nil)

	r.app.SQL.Exec("UPDATE trackers SET bookmark = bookmark || jsonb_build_object('swept_at', now() - interval '25 hours')")
	r.poll()
	testkit.Equal(t, "labels a day later", r.labels(r.cardOf(1).ID), []string{"renamed"})
}

func TestRateLimitsAreObeyed(t *testing.T) {
	r := connected(t)
	reset := fmt.Sprint(time.Now().Add(40 * time.Minute).Unix())
	for _, limit := range []struct {
		fault fakegithub.Fault
		wait  time.Duration
	}{
		{fakegithub.RateLimit(http.StatusForbidden), time.Minute},
		{fakegithub.RateLimit(http.StatusTooManyRequests), 2 * time.Minute},
		{fakegithub.RateLimit(http.StatusForbidden, "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset), 40 * time.Minute},
		{fakegithub.RateLimit(http.StatusTooManyRequests, "Retry-After", "600", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset), 10 * time.Minute},
	} {
		r.github.SetFault(limit.fault)
		r.poll()
		testkit.Equal(t, "wait", time.Until(r.status().NextSyncAt).Round(time.Minute), limit.wait)
		r.owner.Do(r.route("POST", "/sync"), nil).OK()
		testkit.Equal(t, "asking starts a sync run", r.syncOnce(t.Context()), false)
	}
}

func TestTheListCannotLeadElsewhere(t *testing.T) {
	r, elsewhere := connected(t), fakegithub.Start(t)
	r.github.SetFault(func(w http.ResponseWriter, _ *http.Request, _ func(http.ResponseWriter)) {
		w.Header().Set("Link", "<"+elsewhere.URL+`/repos/acme/website/issues>; rel="next"`)
		fmt.Fprint(w, "[]")
	})
	r.poll()
	testkit.Equal(t, "problem", r.status().Problem, "GitHub's list leads away from the server's --github-url.")
	testkit.Equal(t, "requests elsewhere", elsewhere.TakeRequests(), nil)
}
