package inbox_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/note"
	"example.com/laneway/internal/testkit"
)

func TestMentionsReachOnlyTheMembersNamed(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	id := owner.NewCard(board.Todo, "a").ID
	add := func(name string) *testkit.Client {
		member := owner.Add(board, app.User(name), "viewer")
		do(member, "DELETE /cards/%d/watch", id) // so that only mentions come
		return member
	}
	reader, outsider := add("Café Lead"), app.User("Outsider")
	testkit.Equal(t, "handle", reader.Handle, "cafe-lead")

	for body, mentions := range map[string]bool{
		"@cafe-lead": true, "Thanks, @Café-Lead!": true, "(@cafe-lead) and @cafe-lead-": true, "请看@cafe-lead，谢谢": true,
		"@cafe": false, "@cafe-leader": false, "mail@cafe-lead.example": false, "`@cafe-lead`": false, "```\n@cafe-lead\n```": false,
		"@outsider and @owner": false, "@cafe-leadさん": true, "@ownerさんと@Cafe-Lead님": true, "@cafe-leadครับ": true,
		"@cafe-leaderさん": false, "@cafe-leadé": false,
	} {
		before := list(reader).Unread
		comment(owner, id, body)
		testkit.Equal(t, "items for "+body, list(reader).Unread-before, map[bool]int64{true: 1}[mentions])
	}
	testkit.Equal(t, "the outsider's and the author's items", append(list(outsider).Items, list(owner).Items...), nil)

	short, long := add("開発"), add("開発部長")
	for _, body := range []string{"@開発部長さん", "@開発部長", "@開発さん"} {
		comment(owner, id, body)
	}
	testkit.Equal(t, "items of a handle and a longer one", []int64{list(short).Unread, list(long).Unread}, []int64{1, 2})
}

func TestAssignmentsAndMentions(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.User("Editor"), "editor")
	id := owner.NewCard(board.Todo, "a").ID
	socket := editor.Socket()

	for _, assignee := range []int64{editor.ID, editor.ID, owner.ID} {
		do(owner, "PUT /cards/%d/assignees/%d", id, assignee)
	}
	socket.Expect("user_changed")
	edit := fmt.Sprintf("PATCH /comments/%d", comment(owner, id, "nobody yet"))
	hears(t, app, editor, "Owner assignment a", "Owner comment a nobody yet")
	hears(t, app, owner)

	// A comment's item becomes its mention, once, and shows it as it is now.
	owner.Do(edit, JSON{"body": "@editor look"}).OK()
	hears(t, app, editor, "Owner mention a @editor look")
	owner.Do(edit, JSON{"body": "nobody again"}).OK()
	socket = editor.Socket()
	owner.Do(edit, JSON{"body": `@editor **see** snake\_case`}).OK()
	socket.Expect("user_changed")
	hears(t, app, editor)
	testkit.Equal(t, "items", api.Map(list(editor).Items, describe), []string{"Owner mention a @editor see snake_case", "Owner assignment a"})

	comment(owner, id, "@editor, who watches")
	hears(t, app, editor, "Owner mention a @editor, who watches")

	// In a description or a note, only a mention that is new counts.
	reader := owner.Add(board, app.User("Reader"), "viewer")
	b := testkit.Call[api.CardDetail](owner, fmt.Sprintf("POST /columns/%d/cards", board.Todo), JSON{"title": "b", "description": "Intro\n\nAsk @editor"})
	hears(t, app, editor, "Owner mention b Ask @editor")
	owner.Edit(b.ID, JSON{"version": 1, "description": "Ask @editor today\n\nTell @reader"})
	page := testkit.Call[note.Note](owner, fmt.Sprintf("POST /boards/%d/notes", board.ID), JSON{"title": "Plan", "body": "By @reader"})
	owner.Do(fmt.Sprintf("PUT /notes/%d", page.ID), JSON{"version": 1, "body": "By @reader\n\nWith @editor"}).OK()
	hears(t, app, editor, "Owner mention Plan With @editor")
	hears(t, app, reader, "Owner mention b Tell @reader", "Owner mention Plan By @reader")
	testkit.Equal(t, "watching once mentioned", []bool{watches(reader, id), watches(reader, b.ID)}, []bool{false, true})

	team := testkit.Value[int64](app.SQL, "SELECT create_team($1, 'Design', '')", owner.ID)
	app.SQL.Exec("INSERT INTO team_members (team_id, user_id) VALUES ($1, $2), ($1, $3)", team, reader.ID, app.User("Outsider").ID)
	c := owner.NewCard(board.Todo, "c").ID
	owner.Edit(c, JSON{"version": 1, "description": "For @design"})
	hears(t, app, reader, "Owner mention c For @design")
	testkit.Equal(t, "watchers after a team's mention", testkit.Column[int64](app.SQL, "SELECT user_id FROM card_watches WHERE card_id = $1 ORDER BY 1", c),
		[]int64{owner.ID, reader.ID})

	owner.Do(fmt.Sprintf("POST /boards/%d/batch/tag", board.ID), JSON{"card_ids": seedCards(app, owner, board.Todo, 11), "add_assignee_ids": []int64{reader.ID}}).OK()
	hears(t, app, reader, "Owner assignment 11 cards")

	do(owner, "POST /cards/%d/archive", id)
	owner.Do(edit, JSON{"body": "@reader too late"}).Refused(http.StatusConflict, "archived")
	do(owner, "DELETE /boards/%d/members/%d", board.ID, editor.ID)
	testkit.Equal(t, "items after leaving the board", list(editor).Items, nil)
	testkit.Equal(t, "unread after leaving the board", list(editor).Unread, 0)
	testkit.Equal(t, "assignees", owner.Card(id).AssigneeIDs, []int64{owner.ID})
}
