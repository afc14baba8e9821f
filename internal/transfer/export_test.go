package transfer_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func parseCSV(t *testing.T, file []byte) [][]string {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(file, []byte("\ufeff")))).ReadAll()
	testkit.Check(t, err)
	return rows
}

func TestFormulasStayTextAndComeBackUnchanged(t *testing.T) {
	_, owner := start(t)
	board := owner.NewBoard("Sums / totals")
	texts := []string{"=1+1", "+1", "-1", "@SUM(A1)", "'=1", "''-1", "'plain", `say "hi", twice`, "＝1"}
	label := owner.NewLabel(board, `=a, "b"`)
	for _, text := range texts {
		card := owner.Edit(owner.NewCard(board.Columns[0].ID, text).ID, JSON{"description": "\t" + text + "\n ", "version": 1})
		owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", card.ID, label), nil).OK()
	}

	reply := owner.Do(fmt.Sprintf("GET /boards/%d/export?format=csv", board.ID), nil).OK()
	testkit.Equal(t, "file name", reply.Header.Get("Content-Disposition"), `attachment; filename="Sums totals.csv"`)
	for _, file := range [][]byte{reply.Body, exportBoard(owner, board.ID, "stages")} {
		for _, row := range parseCSV(t, file) {
			for _, cell := range row {
				if strings.IndexAny(cell, "=+-@\t\r＝") == 0 {
					t.Errorf("a spreadsheet would run %q", cell)
				}
			}
		}
		_, again := importBoard(owner, "", file)
		testkit.Equal(t, "titles", owner.Titles(again.Columns[0].ID), texts)
		testkit.Equal(t, "labels", api.Map(again.Labels, func(l api.Label) string { return l.Name }), []string{`=a, "b"`})
	}
	_, again := importBoard(owner, "", reply.Body)
	testkit.Equal(t, "exported again", string(exportBoard(owner, again.ID, "csv")), string(reply.Body))
}

func TestExportShowsNothingOfOtherBoards(t *testing.T) {
	app, owner := start(t)
	secret, shared := owner.NewBoard("Secret"), owner.NewBoard("Shared")
	viewer := owner.Add(shared, app.User("Viewer"), "viewer")
	owner.Do(fmt.Sprintf("PATCH /columns/%d", secret.Columns[0].ID), JSON{"name": "Secret column"}).OK()
	cards := owner.NewCards(secret.Columns[0].ID, "Secret parent", "Arrival")
	owner.Edit(cards[1], JSON{"parent_id": cards[0]})
	owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", cards[1], owner.NewLabel(secret, "Secret label")), nil).OK()
	owner.Move(cards[1], JSON{"column_id": shared.Columns[0].ID})
	leaver := owner.NewCard(shared.Columns[0].ID, "Secret by now")
	owner.Edit(leaver.ID, JSON{"parent_id": cards[1]})
	owner.Move(leaver.ID, JSON{"column_id": secret.Columns[0].ID})

	for _, format := range []string{"json", "csv", "stages"} {
		file := string(exportBoard(viewer, shared.ID, format))
		if strings.Contains(file, "Secret") || strings.Contains(file, `"parent"`) || !strings.Contains(file, "Arrival") {
			t.Errorf("the %s export is %s", format, file)
		}
	}
	testkit.Equal(t, "parent", parseCSV(t, exportBoard(viewer, shared.ID, "csv"))[1][11], "")
	checkRoundTrip(viewer, shared.ID)
}

func TestABlockerOnAnotherBoardStaysBehind(t *testing.T) {
	app, owner := start(t)
	board := owner.NewBoard("Shared")
	card, blocker := owner.NewCard(board.Todo, "Waiting").ID, owner.NewCard(owner.NewBoard("Secret").Todo, "Secret").ID
	owner.Do(fmt.Sprintf("PUT /cards/%d/blockers/%d", card, blocker), nil).OK()

	file := exportBoard(owner, board.ID, "json")
	testkit.Equal(t, "the file tells of the blocker", regexp.MustCompile("Secret|blocked_by").Match(file), false)
	_, again := importBoard(owner, "", file)
	testkit.Equal(t, "the copy's counts, in history", testkit.Column[string](app.SQL,
		"SELECT new_value FROM changes WHERE board_id = $1 AND field = 'open_blockers' ORDER BY at", again.ID), []string{"1", "0"})
}

func TestStageDatesGoInAndOut(t *testing.T) {
	app, owner := start(t)
	report, board := importBoard(owner, "time_zone=Pacific/Auckland", []byte("ID,Link,Name,Backlog,Build,Test,Done,Type\n"+
		"A-1,https://example.com/1,Whole,2026-03-01,2026-03-02,2026-03-04,2026-03-10,Bug\n"+
		"A-2,,Skips,2026-03-01,,2026-03-05,,\n"+
		"A-3,,Backwards,2026-03-01,2026-03-09,2026-03-04,2026-03-10,\n"))

	testkit.Equal(t, "columns", describeColumns(board), "Backlog/todo/0, Build/doing/0, Test/doing/1, Done/done/2")
	checkWarnings(t, report.Warnings, "Dates run backwards, so these cards keep their column and its date, but no earlier history. (1 row: line 4)")
	testkit.Equal(t, "cycle days", testkit.Column[int](app.SQL, "SELECT coalesce(cycle_days, 0) FROM analytics.cycle_times ORDER BY number"), []int{9, 0})
	testkit.Equal(t, "export", string(exportBoard(owner, board.ID, "stages")), "ID,Name,Backlog,Build,Test,Done,Labels,Assignees,History missing before,Finish date unknown\n"+
		"A-2,Skips,2026-03-01,2026-03-05,2026-03-05,,,,,\n"+
		"A-1,Whole,2026-03-01,2026-03-02,2026-03-04,2026-03-10,,,,\n"+
		"A-3,Backwards,,,,2026-03-10,,,Done,\n")
}

func TestStageDatesInventNoFigureOnTheWayBack(t *testing.T) {
	app, owner := start(t)
	_, board := importBoard(owner, "", []byte("Title,Status,Created,Started,Completed\n"+
		"Waiting,To do,2024-03-01,,\n"+
		"Whole,Done,2024-03-01,2024-03-02,2024-03-05\n"+
		"No start,Done,2024-03-01,,2024-03-05\n"+
		"No finish,Done,2024-03-01,2024-03-02,\n"+
		"No age,In progress,2024-03-01,,\n"+
		"Reopened,Done,2024-03-01,,2024-03-05\n"))
	owner.Move(search(owner, "Reopened")[0].ID, JSON{"column_id": board.Columns[1].ID})
	_, again := importBoard(owner, "", exportBoard(owner, board.ID, "stages"))

	figures := func(boardID int64) []string {
		return testkit.Column[string](app.SQL, `SELECT format('%s: %s, %s to %s', c.title, o.state, o.started_on, o.finished_on)
			FROM flow_outcomes o JOIN cards c ON c.id = o.card_id WHERE o.board_id = $1 ORDER BY c.title`, boardID)
	}
	testkit.Equal(t, "figures", figures(again.ID), figures(board.ID))
	testkit.Equal(t, "cycle times, on both", testkit.Column[int](app.SQL, "SELECT cycle_days FROM analytics.cycle_times WHERE cycle_days > 0"), []int{4, 4})
}
