package activity_test

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"example.com/laneway/internal/activity"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/inbox"
	"example.com/laneway/internal/testkit"
)

// story reads every page, and returns the events oldest first.
func story(c *testkit.Client, boardID int64, query string) (lines []string) {
	c.T.Helper()
	text := func(value *string) string { return *cmp.Or(value, new("")) }
	for cursor := new(""); cursor != nil; {
		page := testkit.Call[activity.ActivityPage](c, fmt.Sprintf("GET /boards/%d/activity?limit=1&cursor=%s&%s", boardID, *cursor, query), nil)
		for _, e := range page.Events {
			lines = append(lines, fmt.Sprintf("%s: %s #%d %s %s", e.ActorName, e.Type, e.CardNumber, e.CardTitle,
				api.Map(e.Changes, func(c activity.ActivityChange) string { return c.Field + " " + text(c.From) + ">" + text(c.To) })))
		}
		cursor = page.NextCursor
	}
	slices.Reverse(lines)
	return lines
}

func work(app *testkit.Instance, owner *testkit.Client, board testkit.Board) (editor *testkit.Client) {
	editor = owner.Add(board, app.User("Editor"), "editor")
	ids, label := owner.NewCards(board.Todo, "a", "b"), owner.NewLabel(board, "Bug")
	editor.Edit(ids[0], JSON{"version": 1, "title": "c", "due_date": "2030-03-12"})
	editor.Edit(ids[1], JSON{"parent_id": ids[0]})
	owner.Move(ids[1], JSON{"column_id": board.Todo, "before_id": ids[0]})
	app.SQL.Exec("SELECT move_card($1, $2, $3), tag_cards($1, ARRAY[$2], $4, '{}', ARRAY[$1], '{}')", editor.ID, ids[1], board.Done, []int64{label})
	owner.Do(fmt.Sprintf("POST /cards/%d/comments", ids[0]), JSON{"body": "**Seen** it, @editor"}).OK()
	owner.Do(fmt.Sprintf("DELETE /labels/%d", label), nil).OK()
	app.SQL.Exec("UPDATE cards SET estimate = 1.50 WHERE id = $1", ids[1])
	owner.Do(fmt.Sprintf("POST /cards/%d/archive", ids[0]), nil).OK()
	editor.Do(fmt.Sprintf("POST /cards/%d/restore", ids[0]), nil).OK()
	return editor
}

var workStory = []string{
	"Owner: card.created #1 c [column >To do]",
	"Owner: card.created #2 b [column >To do]",
	"Editor: card.updated #1 c [title a>c due_date >2030-03-12]",
	"Editor: card.updated #2 b [parent >1]",
	"Owner: card.moved #2 b [position To do>To do]",
	"Editor: card.moved #2 b [column To do>Done]",
	"Editor: card.updated #2 b [label >Bug assignee >Editor]",
	"Owner: card.commented #1 c [comment >Seen it, @editor]",
	"Owner: card.updated #2 b [label Bug>]",
	": card.updated #2 b [estimate >1.5]",
	"Owner: card.archived #1 c [archived false>true]",
	"Editor: card.restored #1 c [archived true>false]",
}

func TestActivityTellsWhoDidWhat(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := work(app, owner, board)
	only := func(parts ...string) []string {
		return slices.DeleteFunc(slices.Clone(workStory), func(line string) bool {
			return !slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(line, part) })
		})
	}

	testkit.Equal(t, "everything", story(owner, board.ID, ""), workStory)
	testkit.Equal(t, "one person", story(owner, board.ID, fmt.Sprint("actor=", editor.ID)), only("Editor:"))
	testkit.Equal(t, "two types", story(owner, board.ID, "type=card.created,card.commented"), only("card.created", "card.commented"))
	testkit.Equal(t, "both", story(owner, board.ID, fmt.Sprint("type=card.moved&actor=", editor.ID)), only("Editor: card.moved"))
	owner.Do(fmt.Sprintf("GET /boards/%d/activity?type=card.eaten", board.ID), nil).Refused(http.StatusUnprocessableEntity, "invalid")
}

// Triggers on one event fire in order of name, so this turns every such order around.
func TestNothingDependsOnATriggersName(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	renamings := testkit.Column[string](app.SQL, `
		SELECT format('ALTER TRIGGER %I ON %s RENAME TO %I', tgname, tgrelid::regclass, 'a' || 1000 + row_number() OVER (ORDER BY tgname DESC))
		FROM pg_trigger WHERE NOT tgisinternal AND tgrelid::regclass::text NOT LIKE 'river.%'`)
	app.SQL.Exec(strings.Join(renamings, ";"))
	editor := work(app, owner, board)

	testkit.Equal(t, "activity", story(owner, board.ID, ""), workStory)
	testkit.Eventually(t, "the editor has heard of the mention and the archiving", func() bool {
		return testkit.Call[inbox.InboxPage](editor, "GET /inbox", nil).Unread == 2
	})
	app.SQL.CheckInvariants()
}

func TestTheRecordKeepsNoTextOfADeletedCardOrOfAnotherBoard(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	other := owner.NewBoard("Other")
	app.SQL.Exec("UPDATE columns SET name = 'Secret' WHERE board_id = $1", other.ID)
	ids := owner.NewCards(board.Todo, "Secret", "leaves")
	for _, id := range ids {
		if id == ids[1] {
			owner.Move(id, JSON{"column_id": other.Todo})
		}
		owner.Edit(id, JSON{"version": 1, "title": "Secret too", "blocked_reason": "Secret"})
		owner.Do(fmt.Sprintf("POST /cards/%d/comments", id), JSON{"body": "Secret"}).OK()
		owner.Do(fmt.Sprintf("POST /cards/%d/archive", id), nil).OK()
	}
	want := []string{"Owner: card.created #2 leaves [column >To do]", "Owner: card.deleted #1  []", "Owner: card.moved #2 leaves [column To do>]"}
	for _, id := range ids {
		owner.Do(fmt.Sprintf("DELETE /cards/%d", id), nil).OK()
		testkit.Equal(t, "activity", slices.Sorted(slices.Values(story(owner, board.ID, ""))), want)
	}
	testkit.Equal(t, "rows with the text", testkit.Column[string](app.SQL, "SELECT c::text FROM changes c WHERE c::text LIKE '%Secret%'"), nil)
}

func TestTheMarkOfWhatWasSeenIsEachPersonsOwn(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	viewer := owner.Add(board, app.User("Viewer"), "viewer")
	rev := owner.NewCard(board.Todo, "a").Rev
	seen := func(c *testkit.Client) *int64 {
		return testkit.Call[activity.ActivityPage](c, fmt.Sprintf("GET /boards/%d/activity", board.ID), nil).SeenRev
	}

	for _, step := range [][2]int64{{rev - 1, rev - 1}, {1, rev - 1}, {rev + 50, rev}} {
		viewer.Do(fmt.Sprintf("PUT /boards/%d/activity/seen", board.ID), JSON{"rev": step[0]}).OK()
		testkit.Equal(t, fmt.Sprint("after marking ", step[0]), seen(viewer), &step[1])
	}
	testkit.Equal(t, "someone else's", seen(owner), nil)
}

func TestUnseenIsWhatOthersDidAfterTheMark(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	work(app, owner, board)
	testkit.Equal(t, "unseen with no mark", story(owner, board.ID, "only=unseen"), nil)
	testkit.Equal(t, "seen with no mark", story(owner, board.ID, "only=seen"), workStory)

	const lastSeen = 2 // the editor's first change
	events := testkit.Call[activity.ActivityPage](owner, fmt.Sprintf("GET /boards/%d/activity", board.ID), nil).Events
	mark := func(rev int64) {
		owner.Do(fmt.Sprintf("PUT /boards/%d/activity/seen", board.ID), JSON{"rev": rev}).OK()
	}
	var unseen, seen []string
	for i, line := range workStory {
		if i > lastSeen && !strings.HasPrefix(line, "Owner:") {
			unseen = append(unseen, line)
		} else {
			seen = append(seen, line)
		}
	}
	earlier := events[len(events)-1-lastSeen].Rev
	mark(earlier)
	testkit.Equal(t, "unseen", story(owner, board.ID, "only=unseen"), unseen)
	testkit.Equal(t, "seen", story(owner, board.ID, "only=seen"), seen)

	mark(events[0].Rev)
	testkit.Equal(t, "unseen after looking", story(owner, board.ID, "only=unseen"), nil)
	testkit.Equal(t, "unseen since an earlier mark", story(owner, board.ID, fmt.Sprint("only=unseen&seen_rev=", earlier)), unseen)
}

func TestCardsSayWhoMadeThemAndWhenTheyLastChanged(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.User("Editor"), "editor")
	other, id := owner.NewCard(board.Todo, "other").ID, editor.NewCard(board.Todo, "a").ID
	for _, step := range []struct {
		route   string
		body    JSON
		updates bool
	}{
		{"POST /cards/%d/move", JSON{"column_id": board.Todo, "before_id": other}, false},
		{"PATCH /cards/%d", JSON{"estimate": 2}, true},
		{"PATCH /cards/%d", JSON{"estimate": 2}, false},
		{"POST /cards/%d/comments", JSON{"body": "hello"}, true},
		{"POST /cards/%d/move", JSON{"column_id": board.Doing}, true},
		{"POST /cards/%d/archive", JSON{}, true},
	} {
		app.SQL.Exec("UPDATE memberships SET updated_at = '2020-01-01Z'")
		owner.Do(fmt.Sprintf(step.route, id), step.body).OK()
		after := owner.Card(id)
		testkit.Equal(t, fmt.Sprint("updated by ", step), after.UpdatedAt.Year() > 2020, step.updates)
		testkit.Equal(t, "creator", after.CreatedBy, &editor.ID)
	}
	owner.Do(fmt.Sprintf("DELETE /boards/%d/members/%d", board.ID, editor.ID), nil).OK()
	testkit.Equal(t, "a creator who has left", owner.Card(id).CreatedByName, "Editor")
}

func TestARestoredCopyIsCreatedOnceAndRepeatsNoPast(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.User("Editor"), "editor")
	id := owner.NewCard(board.Todo, "a").ID
	owner.Move(id, JSON{"column_id": board.Doing})
	editor.Move(id, JSON{"column_id": editor.NewBoard("Own").Todo})
	owner.Do(fmt.Sprintf("POST /boards/%d/taken-cards/%d/restore", board.ID, id), nil).OK()

	want := []string{
		"Owner: card.created #1 a [column >To do]",
		"Owner: card.moved #1 a [column To do>Doing]",
		"Editor: card.moved #1 a [column Doing>]",
		"Owner: card.created #2 a [copy >Doing]",
	}
	testkit.Equal(t, "activity", story(owner, board.ID, ""), want)
	testkit.Equal(t, "new cards", story(owner, board.ID, "type=card.created"), []string{want[0], want[3]})
	testkit.Equal(t, "for webhooks", testkit.Column[string](app.SQL, `
		SELECT concat_ws(' ', body ->> 'type', body #>> '{data,card,column_id}')
		FROM changes c, webhook_events(c.board_id, c.rev, c.command, c.card_id) WHERE c.field = 'copy'`),
		[]string{fmt.Sprint("card.created ", board.Doing)})
}
