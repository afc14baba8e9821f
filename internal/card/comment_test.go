package card_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func comment(c *testkit.Client, cardID int64, body string) card.Comment {
	c.T.Helper()
	return testkit.Call[card.Comment](c, fmt.Sprintf("POST /cards/%d/comments", cardID), JSON{"body": body})
}

func inbox(c *testkit.Client) card.InboxPage {
	c.T.Helper()
	return testkit.Call[card.InboxPage](c, "GET /inbox", nil)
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

func TestMentionsReachOnlyTheMembersNamed(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	id := owner.NewCard(board.Todo, "a").ID
	reader, outsider := owner.Add(board, app.User("Café Lead"), "viewer"), app.User("Outsider")
	testkit.Equal(t, "handle", reader.Handle, "cafe-lead")

	for body, mentions := range map[string]bool{
		"@cafe-lead": true, "Thanks, @Café-Lead!": true, "(@cafe-lead) and @cafe-lead-": true, "请看@cafe-lead，谢谢": true,
		"@cafe": false, "@cafe-leader": false, "mail@cafe-lead.example": false, "`@cafe-lead`": false, "```\n@cafe-lead\n```": false,
		"@outsider and @owner": false, "@cafe-leadさん": true, "@ownerさんと@Cafe-Lead님": true, "@cafe-leadครับ": true,
		"@cafe-leaderさん": false, "@cafe-leadé": false,
	} {
		before := inbox(reader).Unread
		comment(owner, id, body)
		testkit.Equal(t, "items for "+body, inbox(reader).Unread-before, map[bool]int64{true: 1}[mentions])
	}
	testkit.Equal(t, "the outsider's and the author's items", append(inbox(outsider).Items, inbox(owner).Items...), nil)
}

func TestAMentionMeansTheLongestHandleThatFits(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	short, long := owner.Add(board, app.User("開発"), "viewer"), owner.Add(board, app.User("開発部長"), "viewer")
	id := owner.NewCard(board.Todo, "a").ID
	for _, body := range []string{"@開発部長さん", "@開発部長", "@開発さん"} {
		comment(owner, id, body)
	}
	testkit.Equal(t, "items", []int64{inbox(short).Unread, inbox(long).Unread}, []int64{1, 2})
}

func TestAnInboxItemFollowsItsComment(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	reader := owner.Add(board, app.User("Reader"), "viewer")
	id := owner.NewCard(board.Todo, "a").ID
	socket := reader.Socket()
	edit := fmt.Sprintf("PATCH /comments/%d", comment(owner, id, "@reader first").ID)
	socket.Expect("user_changed")

	owner.Do(edit, JSON{"body": `@reader **see** snake\_case`}).OK()
	socket.Expect("user_changed")
	testkit.Equal(t, "excerpt", inbox(reader).Items[0].Excerpt, "@reader see snake_case")

	owner.Do(fmt.Sprintf("POST /cards/%d/archive", id), nil).OK()
	owner.Do(edit, JSON{"body": "@reader too late"}).Refused(http.StatusConflict, "archived")
}

func TestInbox(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.User("Editor"), "editor")
	id := owner.NewCard(board.Todo, "a").ID
	socket := editor.Socket()

	for _, assignee := range []int64{editor.ID, editor.ID, owner.ID} {
		owner.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", id, assignee), nil).OK()
	}
	socket.Expect("user_changed")
	mention := comment(owner, id, "nobody yet")
	for range 2 {
		owner.Do(fmt.Sprintf("PATCH /comments/%d", mention.ID), JSON{"body": "@editor look"}).OK()
	}

	items := inbox(editor).Items
	testkit.Equal(t, "items", api.Map(items, func(i card.InboxItem) string { return i.ActorName + " " + i.Kind + " " + i.Excerpt }),
		[]string{"Owner mention @editor look", "Owner assignment "})
	testkit.Equal(t, "items for assigning oneself", inbox(owner).Items, nil)

	owner.Do("POST /inbox/read", JSON{"up_to_id": items[0].ID}).OK()
	editor.Do("POST /inbox/read", JSON{"ids": []int64{items[1].ID}}).OK()
	testkit.Equal(t, "unread", inbox(editor).Unread, 1)

	owner.Do(fmt.Sprintf("DELETE /boards/%d/members/%d", board.ID, editor.ID), nil).OK()
	testkit.Equal(t, "after leaving the board", inbox(editor), card.InboxPage{})
	testkit.Equal(t, "assignees", owner.Card(id).AssigneeIDs, []int64{owner.ID})
}
