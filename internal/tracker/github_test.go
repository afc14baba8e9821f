package tracker_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
)

func (r *fixture) readBoard() api.Board {
	return testkit.Call[api.Board](r.owner, fmt.Sprintf("GET /boards/%d", r.board.ID), nil)
}

func TestAnIssueThatIsNotPlannedIsDropped(t *testing.T) {
	r := connected(t, Issue{Title: "Open"}, Issue{Title: "Done", Closed: true}, Issue{Title: "Duplicate", Closed: true, Reason: "duplicate"})
	r.github.Edit(1, func(i *Issue) { i.Closed, i.Reason = true, "not_planned" })
	r.poll()
	columns := r.readBoard().Columns
	dropped := columns[len(columns)-1]
	testkit.Equal(t, "the one new column", []any{len(columns), dropped.Name, dropped.Kind}, []any{4, "Not planned", "dropped"})
	testkit.Equal(t, "done and dropped", [][]string{r.owner.Titles(r.board.Done), r.owner.Titles(dropped.ID)}, [][]string{{"Done"}, {"Duplicate", "Open"}})

	r.github.Edit(1, func(i *Issue) { i.Reason = "completed" })
	r.owner.Move(r.cardOf(2).ID, JSON{"column_id": dropped.ID})
	r.poll()
	testkit.Equal(t, "after a change of mind on each side", [][]string{r.owner.Titles(r.board.Done), r.owner.Titles(dropped.ID)}, [][]string{{"Open"}, {"Duplicate", "Done"}})

	r.owner.NewCard(dropped.ID, "Dropped here")
	r.expectRest()
	testkit.Equal(t, "reason", r.github.Issue(4).Reason, "not_planned")
}

func TestALabelThatIsOnlyAnEmojiIsSkippedAndNamed(t *testing.T) {
	r := connected(t, Issue{Title: "First"})
	id := r.cardOf(1).ID
	for _, name := range []string{"🔥", "👩🏽‍💻", "❤️", "🐛 bug", "急"} {
		r.label(id, name)
	}
	r.owner.Move(id, JSON{"column_id": r.board.Done})
	r.expectRest()
	testkit.Equal(t, "issue", []any{r.github.Issue(1).Closed, r.github.Issue(1).Labels}, []any{true, []string{"🐛 bug", "急"}})
	testkit.Equal(t, "labels on the card", len(r.labels(id)), 5)
	testkit.Equal(t, "problem", r.issueOf(id).Problem, "The label “🔥” is only an emoji, which GitHub does not allow, so it was not sent.")
}

func TestATokensWritesArePacedOnAllItsBoards(t *testing.T) {
	r := connected(t)
	other := r.on(r.owner.NewBoard("Other"))
	other.connect(JSON{"create_issues": true}).OK()
	r.settle()
	r.owner.NewCards(r.board.Todo, "One", "Two", "Three")
	r.owner.NewCards(other.board.Todo, "Four", "Five", "Six")
	owe := func(debt string) {
		r.app.SQL.Exec("UPDATE trackers SET paused_until = '-infinity'")
		r.app.SQL.Exec("DELETE FROM token_paces")
		r.app.SQL.Exec("INSERT INTO token_paces VALUES (sha256($1), now() + $2::interval)", []byte(fakegithub.Token), debt)
	}
	syncBoth := func() {
		for range 2 {
			r.app.SQL.Exec("UPDATE trackers SET leased_until = '-infinity'")
			r.settle()
		}
	}

	owe("1 hour")
	syncBoth()
	testkit.Equal(t, "issues and problem while the token rests", []any{len(r.github.Issues()), r.status().Problem}, []any{0, ""})
	testkit.Equal(t, "it rests until a write is paid for", time.Until(r.status().NextSyncAt).Round(10*time.Minute), 50*time.Minute)

	owe("10 minutes") // which leaves room for three at once
	before := testkit.Value[time.Time](r.app.SQL, "SELECT paid_until FROM token_paces")
	syncBoth()
	written, spent := len(r.github.Issues()), testkit.Value[time.Time](r.app.SQL, "SELECT paid_until FROM token_paces").Sub(before)
	testkit.Equal(t, "some were written", written >= 3, true)
	testkit.Equal(t, "what they cost", spent, time.Duration(written)*9*time.Second)
	testkit.Equal(t, "within the burst", testkit.Value[bool](r.app.SQL, "SELECT paid_until <= now() + 70 * interval '9 seconds' FROM token_paces"), true)

	r.wait()
	syncBoth()
	testkit.Equal(t, "issues in the end", len(r.github.Issues()), 6)
}

func TestTheAPIVersionFollowsTheServer(t *testing.T) {
	const older, newer = "2022-11-28", "2026-03-10"
	r := connected(t, Issue{Title: "First"})
	for _, refused := range []map[string]int{{older: http.StatusGone}, {newer: http.StatusBadRequest}, {older: http.StatusGone}} {
		r.github.RefuseVersions(refused)
		r.edit(r.cardOf(1).ID, "title", fmt.Sprint(refused))
		r.expectRest()
		testkit.Equal(t, "title", r.github.Issue(1).Title, fmt.Sprint(refused))
	}
	r.github.RefuseVersions(map[string]int{older: http.StatusGone, newer: http.StatusGone})
	r.poll()
	testkit.Equal(t, "names the cause", strings.Contains(r.status().Problem, "retired the version of its API"), true)
}

func TestTheBoardAndTheCardShowThatSyncingHasStopped(t *testing.T) {
	r := connected(t, Issue{Title: "First"})
	id, viewer := r.cardOf(1).ID, r.on(r.board)
	viewer.owner = r.owner.Add(r.board, r.app.User("Viewer"), "viewer")
	r.github.SetFault(choking("", http.StatusUnauthorized))
	r.edit(id, "title", "Second")
	before := r.rev()
	r.settle()
	const expired = "GitHub does not accept the token. It may have expired or been revoked."
	testkit.Equal(t, "board and card", []string{viewer.readBoard().SyncProblem, viewer.issueOf(id).Problem}, []string{expired, "Syncing has stopped. " + expired})
	r.poll()
	testkit.Equal(t, "screens are told once", r.rev(), before+1)

	r.github.SetFault(nil)
	r.poll()
	testkit.Equal(t, "once it is mended", []any{viewer.readBoard().SyncProblem, viewer.issueOf(id).Problem, r.rev()}, []any{"", "", before + 2})
}

func TestScreensAreToldWhenAnIssueCloses(t *testing.T) {
	r := connected(t, Issue{Title: "First"})
	r.owner.Move(r.cardOf(1).ID, JSON{"column_id": r.board.Done})
	before := r.rev()
	r.settle()
	testkit.Equal(t, "state and revision", []any{r.issueOf(r.cardOf(1).ID).Issue.State, r.rev()}, []any{"closed", before + 1})
}

func TestAFirstSyncTakesTheOldestFirst(t *testing.T) {
	now := time.Now().Truncate(time.Second)
	r := connected(t, Issue{Title: "First", UpdatedAt: now.Add(-time.Minute)}, Issue{Title: "Second", UpdatedAt: now.Add(-time.Hour)}, Issue{Title: "Third"})
	testkit.Equal(t, "to do", r.owner.Titles(r.board.Todo), []string{"First", "Second", "Third"})
	testkit.Equal(t, "number", r.cardOf(1).Number, 1)
}
