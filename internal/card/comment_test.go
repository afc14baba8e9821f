package card_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func comment(c *testkit.Client, cardID int64, body string) card.Comment {
	c.T.Helper()
	return testkit.Call[card.Comment](c, fmt.Sprintf("POST /cards/%d/comments", cardID), JSON{"body": body})
}

func TestCommentsArePagedCountedAndAnnounced(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.User("Editor"), "editor")
	id := owner.NewCard(board.Todo, "a").ID
	first, second := comment(editor, id, "first"), comment(owner, id, "second")
	list := func(query string) card.CommentPage {
		return testkit.Call[card.CommentPage](owner, fmt.Sprintf("GET /cards/%d/comments?%s", id, query), nil)
	}

	for order, want := range map[string][]card.Comment{"": {first, second}, "latest": {second, first}} {
		page := list("limit=1&order=" + order)
		testkit.Equal(t, "pages", append(page.Comments, list("order="+order+"&cursor="+*page.NextCursor).Comments...), want)
	}
	testkit.Equal(t, "author", first.AuthorName, "Editor")

	socket, _ := owner.Watch(board.ID)
	owner.Do(fmt.Sprintf("PATCH /comments/%d", first.ID), JSON{"body": "not mine"}).Refused(http.StatusForbidden, "forbidden")
	editor.Do(fmt.Sprintf("DELETE /comments/%d", second.ID), nil).Refused(http.StatusForbidden, "forbidden")
	edited := testkit.Call[card.Comment](editor, fmt.Sprintf("PATCH /comments/%d", first.ID), JSON{"body": "edited"})
	testkit.Equal(t, "marked as edited", edited.EditedAt != nil && edited.Body == "edited", true)
	testkit.Equal(t, "count after an edit", socket.Expect("changed").Cards[0].CommentCount, 2)
	owner.Do(fmt.Sprintf("DELETE /comments/%d", first.ID), nil).OK()
	testkit.Equal(t, "count after a deletion", socket.Expect("changed").Cards[0].CommentCount, 1)
}
