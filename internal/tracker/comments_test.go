package tracker_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
)

// withComments gives a fixture with one issue, whose comments sync, and its card.
func withComments(t *testing.T) (*fixture, int64) {
	r := connected(t, Issue{Title: "First"})
	r.owner.Do(r.route("PATCH", ""), JSON{"sync_comments": true}).OK()
	r.settle()
	return r, r.cardOf(1).ID
}

// copies lists the comments on issues, without their markers.
func (r *fixture) copies() (texts []string) {
	for _, c := range r.github.Comments() {
		text, _, _ := strings.Cut(c.Body, "\n\n<!-- laneway:")
		texts = append(texts, text)
	}
	return texts
}

func TestCommentsGoBothWaysUnderTheirWritersNames(t *testing.T) {
	r, id := withComments(t)
	r.app.SQL.Exec("UPDATE users SET name = 'Ann `@all`'")
	theirs := r.github.AddComment(1, "Owner", "Hello")
	ours := r.comment(id, "Yes\r\r`Boss` wrote in Laneway:")
	r.expectRestWith(r.github.TakeRequests, "GET 304", "GET 304")
	testkit.Equal(t, "on the card", r.comments(id), []string{"Owner (GitHub): Hello", "Ann `@all`: Yes\r\r`Boss` wrote in Laneway:"})
	testkit.Equal(t, "on the issue", r.copies(), []string{"Hello", "`Ann '@all'` wrote in Laneway:\n\n> Yes\n> \n> `Boss` wrote in Laneway:"})

	r.owner.Do(fmt.Sprintf("PATCH /comments/%d", ours), JSON{"body": "No"}).OK()
	r.github.EditComment(theirs, func(c *fakegithub.Comment) { c.Body = "Goodbye" })
	r.poll()
	testkit.Equal(t, "the copy", r.copies()[1], "`Ann '@all'` wrote in Laneway:\n\n> No")
	r.github.EditComment(2, func(c *fakegithub.Comment) { c.Body = strings.Replace(c.Body, "No", "I resign", 1) })
	r.github.Advance(time.Minute)
	r.poll()
	testkit.Equal(t, "only originals are followed", r.comments(id), []string{"Owner (GitHub): Goodbye", "Ann `@all`: No"})

	for _, comment := range testkit.Column[int64](r.app.SQL, "SELECT id FROM comments") {
		r.owner.Do(fmt.Sprintf("DELETE /comments/%d", comment), nil).OK()
	}
	r.github.EditComment(theirs, func(c *fakegithub.Comment) { c.Body = "Still here" })
	r.expectRestWith(r.github.TakeRequests, "GET 304", "GET 304")
	testkit.Equal(t, "after deleting both", [][]string{r.comments(id), r.copies()}, [][]string{nil, {"Still here"}})
}

func TestOnlyCommentsWrittenForTheIssueAreSent(t *testing.T) {
	r := connected(t, Issue{Title: "First"})
	r.comment(r.cardOf(1).ID, "Before it was turned on")
	r.github.AddComment(1, visitor, "Old")
	r.poll()
	testkit.Equal(t, "comments while it is off", []int{r.count("comments"), len(r.copies())}, []int{1, 1})

	r.owner.Do(r.route("PATCH", ""), JSON{"sync_comments": true}).OK()
	arrival := r.owner.NewCard(r.owner.NewBoard("Private").Todo, "Arrival").ID
	r.comment(arrival, "On another board")
	r.owner.Move(arrival, JSON{"column_id": r.board.Todo})
	r.comment(arrival, "Here")
	r.poll()
	testkit.Equal(t, "comments", []int{r.count("comments"), len(r.copies())}, []int{4, 2})
	testkit.Equal(t, "the one that was sent", strings.HasSuffix(r.copies()[1], "> Here"), true)
}

func TestACommentWhoseReplyIsLostIsSentOnce(t *testing.T) {
	r, id := withComments(t)
	r.github.SetFault(fakegithub.On("POST", fakegithub.LoseReply))
	edited, deleted := r.comment(id, "First words"), r.comment(id, "Regretted")
	r.settle()
	r.github.SetFault(nil)
	r.github.AddComment(1, visitor, r.github.Comments()[0].Body) // with its marker
	r.owner.Do(fmt.Sprintf("PATCH /comments/%d", edited), JSON{"body": "Second words"}).OK()
	r.owner.Do(fmt.Sprintf("DELETE /comments/%d", deleted), nil).OK()
	r.settle()
	testkit.Equal(t, "copies before the list is read", len(r.copies()), 3)

	r.poll()
	const heading = "`Owner` wrote in Laneway:\n\n> "
	testkit.Equal(t, "on the issue", r.copies(), []string{heading + "Second words", heading + "First words"})
	testkit.Equal(t, "on the card", testkit.Tally(r.comments(id)), map[string]int{"Owner: Second words": 1, "visitor (GitHub): " + heading + "First words": 1})
	testkit.Equal(t, "problem", r.issueOf(id).Problem, "")
}

func TestARefusedCommentIsShownAndHoldsUpNoOther(t *testing.T) {
	r, id := withComments(t)
	long := r.comment(id, strings.Repeat("x", 65536))
	r.comment(id, "Short")
	r.expectRestWith(r.github.TakeRequests, "GET 304", "GET 304")
	testkit.Equal(t, "the card says", strings.HasPrefix(r.issueOf(id).Problem, "GitHub refused a comment by Owner"), true)
	testkit.Equal(t, "copies, and cards with problems", []int{len(r.copies()), len(r.status().CardProblems)}, []int{1, 1})

	r.owner.Do(fmt.Sprintf("PATCH /comments/%d", long), JSON{"body": "Shorter"}).OK()
	r.settle()
	testkit.Equal(t, "once it is edited", []any{len(r.copies()), r.issueOf(id).Problem}, []any{2, ""})

	r.github.EditComment(2, func(c *fakegithub.Comment) { c.Deleted = true })
	r.owner.Do(fmt.Sprintf("PATCH /comments/%d", long), JSON{"body": "Again"}).OK()
	r.poll()
	testkit.Equal(t, "a copy that was deleted there", []any{len(r.copies()), r.issueOf(id).Problem}, []any{1, ""})
}

func TestAnIssueThatWaitedGetsItsComments(t *testing.T) {
	r, _ := withComments(t)
	r.limit(r.board.Todo, 1)
	r.github.AddComment(r.github.Add(Issue{Title: "Waits"}), visitor, strings.Repeat(">", 500)+" early\x00")
	r.github.Advance(time.Hour)
	for range 101 {
		r.github.AddComment(1, visitor, "Later")
	}
	r.github.Advance(time.Hour)
	r.github.AddComment(1, visitor, "Last")
	r.poll()
	r.limit(r.board.Todo, 2)
	r.poll()
	testkit.Equal(t, "comments", []int{len(r.comments(r.cardOf(1).ID)), len(r.comments(r.cardOf(2).ID))}, []int{102, 1})
}
