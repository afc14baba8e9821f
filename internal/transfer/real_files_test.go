package transfer_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

// Other people's exports are not ours to keep in the repository. LANEWAY_SAMPLES names their folder.
func samples(t *testing.T) string {
	t.Helper()
	folder := os.Getenv("LANEWAY_SAMPLES")
	if folder == "" {
		t.Skip("LANEWAY_SAMPLES is not set")
	}
	return folder
}

func TestRealCSVExports(t *testing.T) {
	folder := samples(t)
	for name, want := range map[string]struct {
		format, columns   string
		parents, comments int
	}{
		"jira-2020-24h":      {"jira", "Open/todo/4", 0, 0},
		"jira-2022-sprints":  {"jira", "Backlog/todo/10, To Do/todo/7, Done/done/9", 13, 0},
		"jira-2025-comments": {"jira", "To Do/todo/9, In Progress/doing/3, Done/done/10", 0, 17},
		"linear-2023": { // one more in Todo is archived
			"linear", "Triage/todo/1, Backlog/todo/1, Todo/todo/3, In Progress/doing/1, Done/done/1, Canceled/dropped/2", 2, 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			app, owner := start(t)
			file := readFile(t, filepath.Join(folder, "csv", name+".csv"))
			report, board := importBoard(owner, "", file)
			testkit.Equal(t, "format and columns", []string{report.Format, describeColumns(board)}, []string{want.format, want.columns})
			testkit.Equal(t, "parents and comments", testkit.Value[[]int](app.SQL, "SELECT ARRAY[count(parent_id), (SELECT count(*) FROM comments)] FROM cards"),
				[]int{want.parents, want.comments})
			checkRoundTrip(owner, board.ID)
			checkSameFileChangesNothing(app, owner, report, file)
		})
	}
}

func TestRealTrelloPeople(t *testing.T) {
	file := readFile(t, filepath.Join(samples(t), "trello", "fda-recalls-2015.json"))
	app, owner := start(t)
	report, board := importBoard(owner, "", file)
	checkWarnings(t, report.Warnings, "under Members. (38 cards")
	matchPeople(owner, board.ID, JSON{"name": "Member 5", "user_id": app.User("Colleague").ID}).OK()
	testkit.Equal(t, "assigned", testkit.Value[int](app.SQL, "SELECT count(*) FROM card_assignees"), 26)
}

func TestRealStageDates(t *testing.T) {
	path := filepath.Join(samples(t), "flow", "jam-18-cards")
	app, owner := start(t)
	var want struct {
		CFD [][]int `json:"cfd"`
	}
	testkit.Check(t, json.Unmarshal(readFile(t, path+".expected.json"), &want))
	file := readFile(t, path+".csv")
	_, board := importBoard(owner, "", file)

	testkit.Equal(t, "cumulative flow", testkit.Column[[]int](app.SQL,
		"SELECT array_agg(arrived::integer ORDER BY column_id) FROM analytics.cumulative_flow WHERE day <= '2018-01-09' GROUP BY day ORDER BY day"), want.CFD)
	testkit.Equal(t, "median", testkit.Value[int](app.SQL, "SELECT p50_days FROM analytics.cycle_time_summary"), 6)
	var exported []string
	for _, row := range parseCSV(t, exportBoard(owner, board.ID, "stages")) {
		exported = append(exported, row[0]+","+strings.Join(row[2:7], ","))
	}
	testkit.Equal(t, "exported again", exported, strings.Fields(string(file)))
}

func TestRealTrelloExports(t *testing.T) {
	folder := samples(t)
	type answer struct{ Columns, ArchivedColumns, Cards, ArchivedCards, Comments, Moves, WIPLimits, Tasks, TasksDone int }
	for name, want := range map[string]answer{
		"fda-recalls-2015":     {Columns: 19, ArchivedColumns: 2, Cards: 69, ArchivedCards: 3, Comments: 45, Moves: 68},
		"kanban-template-2020": {Columns: 8, ArchivedColumns: 1, Cards: 16, ArchivedCards: 1, Moves: 3, WIPLimits: 3},
		"productivity-2019":    {Columns: 6, Cards: 21, Tasks: 12, TasksDone: 2},
		"welcome-2013":         {Columns: 3, Cards: 18, Comments: 2, Tasks: 3, TasksDone: 1},
	} {
		t.Run(name, func(t *testing.T) {
			app, owner := start(t)
			file := readFile(t, filepath.Join(folder, "trello", name+".json"))
			report, board := importBoard(owner, "", file)
			count := func(sql string) int { return testkit.Value[int](app.SQL, sql) }

			testkit.Equal(t, "in the database", answer{
				Columns: len(board.Columns) + len(board.ArchivedColumns), ArchivedColumns: len(board.ArchivedColumns),
				Cards: count("SELECT count(*) FROM cards"), ArchivedCards: count("SELECT count(archived_at) FROM cards"),
				Comments:  count("SELECT count(author_name) FROM comments"),
				Moves:     count("SELECT count(*) FROM card_history WHERE field = 'column' AND NOT history_missing"),
				WIPLimits: count("SELECT coalesce(sum(wip_limit), 0) FROM columns"),
				Tasks:     count(`SELECT sum(regexp_count(description, '- \[[ x]\] ')) FROM cards`),
				TasksDone: count(`SELECT sum(regexp_count(description, '- \[x\] ')) FROM cards`),
			}, want)
			testkit.Equal(t, "reported", []int{report.Columns, report.Cards, report.Comments, report.Moves},
				[]int{want.Columns, want.Cards, want.Comments, want.Moves})
			checkRoundTrip(owner, board.ID)
			checkSameFileChangesNothing(app, owner, report, file)
		})
	}
}
