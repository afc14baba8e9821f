package transfer_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/flow"
	"example.com/laneway/internal/testkit"
)

func TestCardsThatLeftSurviveExportAndImport(t *testing.T) {
	app, owner := start(t)
	board := owner.NewBoard("Board")
	editor := owner.Add(board, app.User("Editor"), "editor")
	own := editor.NewBoard("Own")
	ids := owner.NewCards(board.Doing, "Epic", "Taken", "Child", "Moved by the owner")
	owner.Edit(ids[1], JSON{"description": "Its text", "version": 1, "estimate": 2.5, "due_date": "2030-01-02", "parent_id": ids[0]})
	owner.Edit(ids[2], JSON{"parent_id": ids[1]})
	owner.Do(fmt.Sprintf("POST /boards/%d/batch/tag", board.ID),
		JSON{"card_ids": ids, "add_label_ids": []int64{owner.NewLabel(board, "Bug")}, "add_assignee_ids": []int64{owner.ID, editor.ID}}).OK()
	note := testkit.Call[struct{ ID int64 }](owner, fmt.Sprintf("POST /boards/%d/notes", board.ID), JSON{"title": "Plan"}).ID
	owner.Do(fmt.Sprintf("PUT /notes/%d/cards/%d", note, ids[1]), nil).OK()
	editor.Do(fmt.Sprintf("POST /cards/%d/comments", ids[1]), JSON{"body": "Its comment"}).OK()
	owner.Move(ids[3], JSON{"column_id": board.Done})
	owner.Move(ids[3], JSON{"column_id": owner.NewBoard("Other").Todo})
	editor.Move(ids[1], JSON{"column_id": own.Todo})

	again := checkRoundTrip(owner, board.ID)
	const figures = "SELECT (state, labels, (SELECT lead_days FROM analytics.cycle_times t WHERE (t.board_id, t.card_id) = (c.board_id, c.card_id)))::text " +
		"FROM analytics.cards c WHERE board_id = $1 ORDER BY 1"
	testkit.Equal(t, "figures", testkit.Column[string](app.SQL, figures, again.ID), testkit.Column[string](app.SQL, figures, board.ID))
	taken := testkit.Call[card.TakenCardPage](owner, fmt.Sprintf("GET /boards/%d/taken-cards", again.ID), nil).Cards
	c := testkit.Call[api.CardDetail](owner, fmt.Sprintf("POST /boards/%d/taken-cards/%d/restore", again.ID, taken[0].CardID), nil)
	testkit.Equal(t, "restored from the import",
		fmt.Sprint([]any{len(taken), taken[0].TakenByName, c.Number, c.Description, *c.Estimate, len(c.LabelIDs), c.CommentCount, c.ChildCount, c.ParentID != nil}),
		"[1 Editor 5 Its text 2.5 1 1 1 true]")
	checkRoundTrip(owner, again.ID)

	checkRoundTrip(editor, board.ID)
	file := string(exportBoard(editor, board.ID, "json"))
	testkit.Equal(t, "an editor's export has visits, and no copies",
		[]bool{strings.Contains(file, "former_cards"), strings.Contains(file, "Taken"), strings.Contains(file, "Its ")}, []bool{true, false, false})
}

func TestAFormerCardThatCannotBeStoredIsRefused(t *testing.T) {
	_, owner := start(t)
	const visit = `"created_at":"2024-01-01T00:00:00Z","visits":[{"column":1,"entered_at":"2024-01-01T00:00:00Z"`
	const ended = visit + `,"left_at":"2024-01-02T00:00:00Z"}]`
	for entry, want := range map[string]string{
		visit + `}]`:                          "a last visit that has ended",
		`"created_at":"2024-01-01T00:00:00Z"`: "“visits”",
		ended + `,"title":"Lost"`:             "a “taken_by”",
		ended + `,"taken_by":{},"number":1`:   "a “number” of its own",
		ended + `,"notes":[1]`:                "“notes” that are in the file",
		ended + `,"children":[9]`:             "cards that are in the file",
	} {
		file := `{"format":"laneway","version":1,"board":{"name":"B"},"columns":[{"name":"C"}],` +
			`"cards":[{"number":1,"title":"T",` + ended + `}],"former_cards":[{` + entry + `}]}`
		reply := owner.Do("POST /imports", []byte(file))
		if reply.Status != http.StatusUnprocessableEntity || !strings.Contains(string(reply.Body), want) {
			t.Errorf("%s: got %d %s, want %s", entry, reply.Status, reply.Body, want)
		}
	}
}

func TestStageDatesGiveNoCycleTimeToACardThatSkippedTheDoingColumns(t *testing.T) {
	app, owner := start(t)
	board := owner.NewBoard("Board")
	owner.Move(owner.NewCard(board.Todo, "Skips").ID, JSON{"column_id": board.Done})
	importBoard(owner, "", exportBoard(owner, board.ID, "stages"))
	testkit.Equal(t, "never started, on both", testkit.Column[bool](app.SQL, "SELECT never_started AND cycle_days IS NULL FROM analytics.cycle_times"), []bool{true, true})
}

func TestRealTrelloBoardWithNoDoingColumnHasNoCycleTimes(t *testing.T) {
	file := readFile(t, samples(t)+"/trello/fda-recalls-2015.json")
	_, owner := start(t)
	_, board := importBoard(owner, "", file)
	got := testkit.Call[flow.Flow](owner, fmt.Sprintf("GET /boards/%d/flow?from=2015-06-01&to=2015-07-31", board.ID), nil)
	testkit.Equal(t, "some finished", len(got.Finished) > 0, true)
	testkit.Equal(t, "cycle time", got.CycleTime, flow.CycleTime{NeverStarted: int64(len(got.Finished))})
	for _, stage := range got.Stages {
		testkit.Equal(t, stage.Name+" is within the range", stage.P95Seconds == nil || *stage.P95Seconds <= 61*86400, true)
	}
}
