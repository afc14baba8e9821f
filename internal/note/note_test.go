package note_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/note"
	"example.com/laneway/internal/revision"
	"example.com/laneway/internal/testkit"
)

func newNote(c *testkit.Client, board testkit.Board, body string) note.Note {
	c.T.Helper()
	return testkit.Call[note.Note](c, fmt.Sprintf("POST /boards/%d/notes", board.ID), JSON{"title": "Plan", "body": body})
}

func save(c *testkit.Client, id int64, change JSON) testkit.Reply {
	c.T.Helper()
	return c.Do(fmt.Sprintf("PUT /notes/%d", id), change)
}

func read(c *testkit.Client, id int64) note.Note {
	c.T.Helper()
	return testkit.Call[note.Note](c, fmt.Sprintf("GET /notes/%d", id), nil)
}

func TestTwentyPeopleTickTwentyItemsAtOnce(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	clients := []*testkit.Client{owner, owner.On(app.Sibling())}
	var checklist string
	for i := range 20 {
		checklist += fmt.Sprintf("- [ ] item %d.\n", i)
	}
	id := newNote(owner, board, checklist).ID

	testkit.Concurrently(20, func(i int) testkit.Reply {
		ticked := strings.Replace(checklist, fmt.Sprintf("[ ] item %d.", i), fmt.Sprintf("[x] item %d.", i), 1)
		return save(clients[i%2], id, JSON{"version": 1, "body": ticked}).OK()
	})

	saved := read(owner, id)
	testkit.Equal(t, "body", saved.Body, strings.ReplaceAll(checklist, "[ ]", "[x]"))
	testkit.Equal(t, "version", saved.Version, 21)
}

func TestAClashSavesNothingAndCanBeResolved(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	id := newNote(owner, board, "one\n\ntwo\n\nthree\n").ID
	theirs := testkit.Decode[note.Note](save(owner, id, JSON{"version": 1, "body": "ONE\n\ntheirs\n\nthree\n"}))

	problem := save(owner, id, JSON{"version": 1, "body": "one\n\nmine\n\nTHREE\n"}).Refused(http.StatusConflict, "clash")
	testkit.Equal(t, "note", read(owner, id), theirs)
	testkit.Equal(t, "clashes", api.Map(problem.Clashes, func(c api.Clash) []string { return strings.Fields(c.Base + " " + c.Mine + " " + c.Theirs) }),
		[][]string{{"two", "mine", "theirs"}})

	keepingBoth := strings.Join(api.Map(problem.Pieces, func(p api.Piece) string { return p.Text }), "")
	save(owner, id, JSON{"version": problem.Version, "body": keepingBoth}).OK()
	testkit.Equal(t, "resolved", read(owner, id).Body, "ONE\n\nmine\n\ntheirs\n\nTHREE\n")
}

func TestEverySaveKeepsARevision(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.User("Editor"), "editor")
	id := newNote(owner, board, "first").ID
	save(editor, id, JSON{"version": 1, "body": "second"}).OK()
	save(editor, id, JSON{"version": 2, "body": "second"}).OK()
	app.SQL.Exec("UPDATE notes SET body = 'third'")
	save(owner, id, JSON{"version": 1, "title": "Renamed"}).OK()

	var kept []string
	for cursor := new(""); cursor != nil; {
		page := testkit.Call[revision.RevisionPage](owner, fmt.Sprintf("GET /notes/%d/revisions?limit=3&cursor=%s", id, *cursor), nil)
		for _, summary := range page.Revisions {
			r := testkit.Call[revision.Revision](owner, fmt.Sprintf("GET /notes/%d/revisions/%d", id, summary.Version), nil)
			kept = append(kept, fmt.Sprintf("%d %s %s by %s", r.Version, r.Title, r.Body, r.SavedByName))
		}
		cursor = page.NextCursor
	}
	testkit.Equal(t, "revisions", kept, []string{"4 Renamed third by Owner", "3 Plan third by ", "2 Plan second by Editor", "1 Plan first by Owner"})
	save(owner, id, JSON{"version": 9, "body": "from the future"}).Refused(http.StatusConflict, "stale_version")
}

func TestHugeOrDeepTextIsRefused(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	id, card := newNote(owner, board, "kept").ID, owner.NewCard(board.Todo, "a").ID
	deep := strings.Repeat("> ", 500) + "deep"

	for _, text := range []string{deep, strings.Repeat("é", 500_001)} {
		for route, body := range map[string]JSON{
			fmt.Sprintf("POST /boards/%d/notes", board.ID):    {"title": "a", "body": text},
			fmt.Sprintf("PUT /notes/%d", id):                  {"version": 1, "body": text},
			fmt.Sprintf("POST /columns/%d/cards", board.Todo): {"title": "a", "description": text},
			fmt.Sprintf("PATCH /cards/%d", card):              {"version": 1, "description": text},
			fmt.Sprintf("POST /cards/%d/comments", card):      {"body": text},
		} {
			owner.Do(route, body).Refused(http.StatusUnprocessableEntity, "invalid")
		}
	}
	testkit.Equal(t, "body", read(owner, id).Body, "kept")
}

func TestNotesAreLinkedWithinTheirBoardAndAnnounced(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	other := owner.NewBoard("Other")
	card, elsewhere := owner.NewCard(board.Todo, "a").ID, owner.NewCard(other.Todo, "b").ID
	socket, _ := owner.Watch(board.ID)
	id := newNote(owner, board, "").ID
	testkit.Equal(t, "announced", socket.Expect("changed").NoteIDs, []int64{id})

	owner.Do(fmt.Sprintf("PUT /notes/%d/cards/%d", id, elsewhere), nil).Refused(http.StatusNotFound, "not_found")
	linked := testkit.Call[note.Note](owner, fmt.Sprintf("PUT /notes/%d/cards/%d", id, card), nil)
	testkit.Equal(t, "link announced", socket.Expect("changed").NoteIDs, []int64{id})
	testkit.Equal(t, "the card's notes", testkit.Call[note.NoteList](owner, fmt.Sprintf("GET /cards/%d/notes", card), nil).Notes, []note.NoteSummary{linked.NoteSummary})

	owner.Move(card, JSON{"column_id": other.Todo})
	testkit.Equal(t, "links after the card left", read(owner, id).CardIDs, nil)
}

func TestNoteMustBeArchivedToBeDeleted(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	id := newNote(owner, board, "").ID

	owner.Do(fmt.Sprintf("DELETE /notes/%d", id), nil).Refused(http.StatusConflict, "not_archived")
	owner.Do(fmt.Sprintf("POST /notes/%d/archive", id), nil).OK()
	save(owner, id, JSON{"version": 1, "body": "late"}).Refused(http.StatusConflict, "archived")
	owner.Do(fmt.Sprintf("DELETE /notes/%d", id), nil).OK()
	testkit.Equal(t, "notes", testkit.Call[note.NoteList](owner, fmt.Sprintf("GET /boards/%d/notes", board.ID), nil).Notes, nil)
}
