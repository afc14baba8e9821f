package revision_test

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/revision"
	"example.com/laneway/internal/testkit"
)

// text is a card or a note, saved as the app saves it.
type text struct {
	path, method, bodyField string
}

func (x text) save(c *testkit.Client, version int, body string, more JSON) testkit.Reply {
	c.T.Helper()
	change := JSON{"version": version, x.bodyField: body}
	if x.method == http.MethodPatch {
		change["merge"] = true
	}
	maps.Copy(change, more)
	return c.Do(x.method+" "+x.path, change)
}

// versions lists them from the current one back.
func (x text) versions(c *testkit.Client) (versions []string) {
	c.T.Helper()
	for _, summary := range testkit.Call[revision.RevisionPage](c, "GET "+x.path+"/revisions", nil).Revisions {
		r := testkit.Call[revision.Revision](c, fmt.Sprintf("GET %s/revisions/%d", x.path, summary.Version), nil)
		testkit.Equal(c.T, "summary", summary, r.RevisionSummary)
		versions = append(versions, fmt.Sprintf("%d %s: %s, by %s%s", r.Version, r.Title, r.Body, r.SavedByName, map[bool]string{true: ", set aside"}[r.SetAside]))
	}
	return versions
}

func forCardAndNote(t *testing.T, body string, test func(t *testing.T, x text, owner, editor *testkit.Client)) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.User("Editor"), "editor")
	type created struct{ ID int64 }
	card := testkit.Call[created](owner, fmt.Sprintf("POST /columns/%d/cards", board.Todo), JSON{"title": "Plan", "description": body})
	note := testkit.Call[created](owner, fmt.Sprintf("POST /boards/%d/notes", board.ID), JSON{"title": "Plan", "body": body})
	test(t, text{fmt.Sprint("/cards/", card.ID), http.MethodPatch, "description"}, owner, editor)
	test(t, text{fmt.Sprint("/notes/", note.ID), http.MethodPut, "body"}, owner, editor)
}

func TestTheSideNotChosenIsKeptAsAVersion(t *testing.T) {
	forCardAndNote(t, "first", func(t *testing.T, x text, owner, editor *testkit.Client) {
		x.save(editor, 1, "theirs", nil).OK()
		x.save(owner, 1, "mine", JSON{"set_aside": JSON{"body": "refused"}}).Refused(http.StatusConflict, "clash")
		x.save(owner, 2, "theirs", JSON{"set_aside": JSON{"body": strings.Repeat("> ", 500)}}).Refused(http.StatusUnprocessableEntity, "invalid")
		for range 2 {
			x.save(owner, 2, "theirs", JSON{"set_aside": JSON{"body": "mine"}}).OK()
		}
		x.save(editor, 2, "more", JSON{"set_aside": JSON{"title": "Other"}}).OK()
		x.save(owner, 6, "last", JSON{"set_aside": JSON{"body": "last"}}).OK()

		testkit.Equal(t, x.path, x.versions(owner), []string{
			"7 Plan: last, by Owner",
			"6 Plan: more, by Editor",
			"5 Other: theirs, by Editor, set aside",
			"4 Plan: theirs, by Owner",
			"3 Plan: mine, by Owner, set aside",
			"2 Plan: theirs, by Editor",
			"1 Plan: first, by Owner",
		})
	})
}

func TestTypingOnDuringAMergeIsNoClashWithOneself(t *testing.T) {
	forCardAndNote(t, "a\n\nb", func(t *testing.T, x text, owner, editor *testkit.Client) {
		x.save(editor, 1, "a\n\nb theirs", nil).OK()
		x.save(owner, 1, "a one\n\nb", nil).OK()
		x.save(owner, 3, "a one two\n\nb", JSON{"base": JSON{"body": "a one\n\nb"}}).OK()
		testkit.Equal(t, x.path, x.versions(owner)[0], "4 Plan: a one two\n\nb theirs, by Owner")

		x.save(owner, 4, "a one two\n\nb mine", JSON{"base": JSON{"body": "a one two\n\nb"}}).Refused(http.StatusConflict, "clash")
		if x.method == http.MethodPatch {
			x.save(owner, 4, "c", JSON{"base": JSON{"body": "a"}, "merge": false}).Refused(http.StatusUnprocessableEntity, "invalid")
		}
	})
}
