package transfer_test

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/laneway/internal/testkit"
)

// Other people's exports are not ours to keep in the repository. LANEWAY_SAMPLES names their folder.
func TestRealTrelloExports(t *testing.T) {
	folder := os.Getenv("LANEWAY_SAMPLES")
	if folder == "" {
		t.Skip("LANEWAY_SAMPLES is not set")
	}
	type answer struct{ Columns, ArchivedColumns, Cards, ArchivedCards, Comments, Moves, WIPLimits, Tasks, TasksDone int }
	for name, want := range map[string]answer{
		"fda-recalls-2015":     {Columns: 19, ArchivedColumns: 2, Cards: 69, ArchivedCards: 3, Comments: 45, Moves: 68},
		"kanban-template-2020": {Columns: 8, ArchivedColumns: 1, Cards: 16, ArchivedCards: 1, Moves: 3, WIPLimits: 3},
		"productivity-2019":    {Columns: 6, Cards: 21, Tasks: 12, TasksDone: 2},
		"welcome-2013":         {Columns: 3, Cards: 18, Comments: 2, Tasks: 3, TasksDone: 1},
	} {
		t.Run(name, func(t *testing.T) {
			app, owner := start(t)
			report, board := importBoard(owner, "", readFile(t, filepath.Join(folder, "trello", name+".json")))
			count := func(sql string) int { return testkit.Value[int](app.SQL, sql) }

			testkit.Equal(t, "in the database", answer{
				Columns: len(board.Columns) + len(board.ArchivedColumns), ArchivedColumns: len(board.ArchivedColumns),
				Cards: count("SELECT count(*) FROM cards"), ArchivedCards: count("SELECT count(archived_at) FROM cards"),
				Comments:  count("SELECT count(author_name) FROM comments"),
				Moves:     count("SELECT count(*) FROM card_events WHERE field = 'column' AND NOT history_missing"),
				WIPLimits: count("SELECT coalesce(sum(wip_limit), 0) FROM columns"),
				Tasks:     count(`SELECT sum(regexp_count(description, '- \[[ x]\] ')) FROM cards`),
				TasksDone: count(`SELECT sum(regexp_count(description, '- \[x\] ')) FROM cards`),
			}, want)
			testkit.Equal(t, "reported", []int{report.Columns, report.Cards, report.Comments, report.Moves},
				[]int{want.Columns, want.Cards, want.Comments, want.Moves})
		})
	}
}
