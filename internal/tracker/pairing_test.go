package tracker_test

import (
	"bytes"
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func TestAnImportedCopyPairsUp(t *testing.T) {
	r := connected(t, Issue{Title: "First", Body: "One\n\nTwo", Labels: []string{"bug"}}, Issue{Title: "Second"})
	r.owner.Do(r.route("PATCH", ""), JSON{"sync_comments": true, "pull_requests": true}).OK()
	r.github.Add(Issue{Title: r.cardOf(1).Key, PullRequest: true})
	r.github.AddComment(1, visitor, "From there")
	r.comment(r.cardOf(1).ID, "From here")
	r.poll()
	r.owner.Do(r.route("DELETE", ""), nil).OK()
	r.edit(r.cardOf(1).ID, "description", "Uno\n\nTwo")
	r.github.Edit(1, func(i *Issue) { i.Body = "One\n\nDos" })
	r.github.Edit(2, func(i *Issue) { i.Closed = true })

	file := r.owner.Do(fmt.Sprintf("GET /boards/%d/export", r.board.ID), nil).OK().Body
	r.owner.Do("POST /imports", bytes.ReplaceAll(file, []byte(r.github.URL), []byte("javascript:"))).Refused(http.StatusUnprocessableEntity, "unreadable_file")
	r.owner.Do("POST /imports", file).OK()
	board := r.on(testkit.Board{Board: api.Board{ID: testkit.Value[int64](r.app.SQL, "SELECT max(id) FROM boards")}}).readBoard()
	copied := r.on(testkit.Board{Board: board, Todo: board.Columns[0].ID, Done: board.Columns[2].ID})
	copied.connect(JSON{"create_issues": true, "sync_comments": true}).OK()
	copied.expectRestWith(r.github.TakeRequests, "GET 304", "GET 304")

	testkit.Equal(t, "columns", [][]string{r.owner.Titles(copied.board.Todo), r.owner.Titles(copied.board.Done)}, [][]string{{"First"}, {"Second"}})
	first := copied.cardOf(1)
	testkit.Equal(t, "both sides' changes", []string{r.github.Issue(1).Body, first.PullRequest}, []string{"Uno\n\nDos", "open"})
	testkit.Equal(t, "comments", []int{len(r.comments(first.ID)), len(r.github.Comments())}, []int{2, 2})
	testkit.Equal(t, "pull requests", copied.pullRequests(first.ID).PullRequests, r.pullRequests(r.cardOf(1).ID).PullRequests)
}

func TestAMovedCardKeepsItsIssue(t *testing.T) {
	for name, syncedFirst := range map[string]bool{"the board has a card for it": true, "the board is connected later": false} {
		t.Run(name, func(t *testing.T) {
			r := connected(t, Issue{Title: "First", Labels: []string{"bug"}})
			r.owner.Do(r.route("PATCH", ""), JSON{"sync_comments": true}).OK()
			id, other := r.cardOf(1).ID, r.on(r.owner.NewBoard("Other"))
			r.github.AddComment(1, visitor, "From there")
			r.comment(id, "From here")
			r.poll()
			r.owner.Do(r.route("DELETE", ""), nil).OK()
			settings := JSON{"create_issues": true, "sync_comments": true}
			if syncedFirst {
				other.connect(settings).OK()
				r.settle()
			}
			r.owner.Move(id, JSON{"column_id": other.board.Doing})
			if !syncedFirst {
				other.connect(settings).OK()
			}
			r.edit(id, "title", "Moved")
			other.expectRestWith(r.github.TakeRequests, "GET 304", "GET 304")

			testkit.Equal(t, "columns", [][]string{r.owner.Titles(other.board.Todo), r.owner.Titles(other.board.Doing)}, [][]string{nil, {"Moved"}})
			testkit.Equal(t, "issue", []any{r.issueOf(id).Issue.Number, r.github.Issue(1).Title, r.github.Issue(1).Labels}, []any{int64(1), "Moved", []string{"bug"}})
			testkit.Equal(t, "labels and comments", []any{r.labels(id), len(r.comments(id)), len(r.github.Comments())}, []any{[]string{"bug"}, 2, 2})

			twins := testkit.Column[int64](r.app.SQL, "SELECT card_id FROM card_links WHERE kind = 'duplicate_of' AND other_id = $1", id)
			testkit.Equal(t, "has a duplicate", len(twins) == 1, syncedFirst)
			for _, twin := range twins {
				r.owner.Do(fmt.Sprintf("POST /cards/%d/restore", twin), nil).OK()
			}
			r.poll()
			testkit.Equal(t, "issues", []any{len(r.github.Issues()), other.cardOf(1).ID}, []any{1, id})
		})
	}
}
