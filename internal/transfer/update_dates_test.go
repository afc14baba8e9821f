package transfer_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/transfer"
)

func TestCommentsAreKnownInAnyTimeZone(t *testing.T) {
	app, owner := start(t)
	jira := func(comments string) []byte {
		return []byte("Summary,Issue key,Status,Created,Comment,Comment\nMow,AB-1,To Do,01/Mar/26 9:00 AM," + comments + "\n")
	}
	_, board := importBoard(owner, "", jira("02/Mar/26 9:07 AM;Ann;Ping,"))
	for _, step := range []struct{ zone, comments, want string }{
		{"Asia/Kathmandu", "02/Mar/26 9:07 AM;Ann;Ping,", "1 unchanged"},
		{"Asia/Kathmandu", "02/Mar/26 2:52 PM;Ann;Ping,", "1 unchanged"}, // exported in that zone
		{"America/Lima", "02/Mar/26 4:07 AM;Ann;Ping,03/Mar/26 4:07 AM;Ann;Ping", "1 updated, 1 comments"},
	} {
		report := testkit.Call[transfer.ImportReport](owner, fmt.Sprintf("POST /boards/%d/imports?time_zone=%s", board.ID, step.zone), jira(step.comments))
		testkit.Equal(t, step.comments, describeUpdate(report.Update), step.want)
	}
	testkit.Equal(t, "comments", testkit.Value[int](app.SQL, "SELECT count(*) FROM comments"), 2)
}

func TestCommentsAreKnownWhateverTheirCardsDates(t *testing.T) {
	_, owner := start(t)
	jira := func(updated string) []byte {
		return []byte("Summary,Issue key,Status,Updated,Comment,Comment,Comment\nMow,AB-1,To Do," + updated +
			",2026-03-02 09:07;Ann;As old as its card,Undated,2999-03-02 09:07:01;Ann;Set to the time of the import\n")
	}
	_, board := importBoard(owner, "", jira("2026-03-02 09:07"))
	testkit.Equal(t, "counts", describeUpdate(updateBoard(owner, board.ID, jira("2026-03-05 10:01")).Update), "1 unchanged")
}

func TestAnOlderExportTakesNoCardBack(t *testing.T) {
	_, owner := start(t)
	source := owner.NewBoard("Source")
	id, version := owner.NewCard(source.Todo, "Card").ID, 0
	for format, export := range map[string]func(title string, day int) []byte{
		"jira": func(title string, day int) []byte {
			return fmt.Appendf(nil, "Summary,Issue key,Status,Status Category Changed,Updated\n%s,AB-1,To Do,2026-03-01,2026-03-0%d\n", title, day)
		},
		"trello": func(title string, day int) []byte {
			return fmt.Appendf(nil, `{"name":"Crew","lists":[{"id":"l","name":"To do"}],"actions":[],
				"cards":[{"id":"a","idShort":1,"idList":"l","name":%q,"pos":1,"dateLastActivity":"2026-03-0%dT10:00:00Z"}]}`, title, day)
		},
		"laneway": func(title string, _ int) []byte {
			version++
			owner.Edit(id, JSON{"title": title, "version": version})
			return exportBoard(owner, source.ID, "json")
		},
	} {
		first, second, third := export("Mow", 2), export("Rake", 3), export("Mow", 4)
		_, board := importBoard(owner, "", first)
		testkit.Equal(t, format+", changed and changed back", describeUpdate(updateBoard(owner, board.ID, third).Update), "1 unchanged")
		report := updateBoard(owner, board.ID, second)
		testkit.Equal(t, format+", older", owner.Titles(board.Columns[0].ID), []string{"Mow"})
		checkWarnings(t, report.Warnings, "an older version than an earlier import had. (1 card: “Rake”)")
		testkit.Equal(t, format+", newer", describeUpdate(updateBoard(owner, board.ID, export("Sow", 5)).Update), "1 updated")
	}
}

func TestAFileThatOnlySeemsOlderIsImportedWithAWarning(t *testing.T) {
	_, owner := start(t)
	const header = "Key,Title,Status,Created,Finished\n"
	open, finished := []byte(header+"AB-1,Mow,To do,2026-03-01,\n"), []byte(header+"AB-1,Mow,Done,2026-03-01,2026-03-05\n")
	_, board := importBoard(owner, "", open)
	isWarned := func(file []byte) bool {
		preview := testkit.Call[transfer.ImportPreview](owner, fmt.Sprintf("POST /boards/%d/imports/preview", board.ID), file)
		testkit.Equal(t, "counts", describeUpdate(updateBoard(owner, board.ID, file).Update), "1 updated")
		return strings.Contains(fmt.Sprint(preview.Warnings), "may be older")
	}
	testkit.Equal(t, "warned", []bool{isWarned(finished), isWarned(open)}, []bool{false, true})
}

func TestANewerExportKeepsDatesFromBeforeTheLastImport(t *testing.T) {
	app, owner := start(t)
	const header = "Key,Title,Status,Created,Started,Finished\n"
	_, board := importBoard(owner, "", []byte(header+
		"AB-1,Under way,Doing,2026-03-01,,\nAB-2,Undated,To do,,,\nAB-3,Same day,Doing,2026-03-05,,\nAB-4,Moved here,To do,2026-03-01,,\n"))
	moved := owner.Cards(board.Columns[0].ID, "")[1].ID
	owner.Move(moved, JSON{"column_id": board.Columns[1].ID})
	owner.Move(moved, JSON{"column_id": board.Columns[0].ID})

	report := updateBoard(owner, board.ID, []byte(header+"AB-1,Under way,Done,2026-03-01,,2026-03-05\nAB-2,Undated,Done,,2026-03-03,2026-03-05\n"+
		"AB-3,Same day,Done,2026-03-05,,2026-03-05\nAB-4,Moved here,Done,2026-03-01,,2026-03-05\n"))
	testkit.Equal(t, "finished", testkit.Column[string](app.SQL, `
		SELECT concat_ws(' ', title, to_char(c.created_at AT TIME ZONE 'UTC', 'MM-DD'), CASE WHEN NOT entry_unknown THEN to_char(entered_at AT TIME ZONE 'UTC', 'MM-DD') END)
		FROM cards c JOIN memberships ON card_id = c.id AND left_at IS NULL ORDER BY number`),
		[]string{"Under way 03-01 03-05", "Undated 03-03 03-05", "Same day 03-05 03-05", "Moved here 03-01"})
	checkWarnings(t, report.Warnings, "left out of throughput. (1 card: “Moved here”)")
}

func TestANewerExportCorrectsFinishDates(t *testing.T) {
	app, owner := start(t)
	file := func(days ...string) []byte {
		text := "Key,Title,Status,Created,Started,Finished\nAB-9,Open,To do,2026-03-01,,\n"
		for i, row := range []string{"Later,Done,2026-03-01,2026-03-03", "Sooner,Done,2026-03-01,2026-03-03", "Undated,Done,,", "Dropped,Cancelled,2026-03-01,", "Reopened here,Done,2026-03-01,"} {
			text += fmt.Sprintf("AB-%d,%s,%s\n", i+1, row, days[i])
		}
		return []byte(text)
	}
	_, board := importBoard(owner, "", file("2026-03-05", "2026-03-05", "", "2026-03-05", "2026-03-05"))
	owner.Move(testkit.Value[int64](app.SQL, "SELECT id FROM cards WHERE number = 5"), JSON{"column_id": board.Columns[0].ID})

	newer := file("2026-03-09", "2026-03-04", "2026-03-06", "2026-03-07", "2026-03-08")
	update := updateBoard(owner, board.ID, newer).Update
	testkit.Equal(t, "updated and conflicts", []int{update.Updated, update.Conflicts}, []int{4, 1})
	first := update.Changes[0]
	testkit.Equal(t, "listed", []string{first.Field, first.Here, first.File}, []string{"finished", "2026-03-05 00:00", "2026-03-09 00:00"})
	testkit.Equal(t, "visits", testkit.Column[string](app.SQL, `
		SELECT string_agg(concat(to_char(entered_at AT TIME ZONE 'UTC', 'DD'), '-', to_char(left_at AT TIME ZONE 'UTC', 'DD')), ' ' ORDER BY m.id)
		FROM cards c JOIN memberships m ON card_id = c.id WHERE number < 5 AND NOT entry_unknown GROUP BY number ORDER BY number`),
		[]string{"01-03 03-09 09-", "01-03 03-04 04-", "06-", "01-07 07-"})
	testkit.Equal(t, "a repeat", describeUpdate(updateBoard(owner, board.ID, newer).Update), "6 unchanged")
}

func TestACSVExportKeepsWhenACardWasDropped(t *testing.T) {
	app, owner := start(t)
	_, board := importBoard(owner, "", []byte("Title,Status,Created,Finished\nOpen,To do,2026-03-01,\nDated,Cancelled,2026-03-01,2026-03-05\nUndated,Cancelled,2026-03-01,\n"))
	_, again := importBoard(owner, "", exportBoard(owner, board.ID, "csv"))
	testkit.Equal(t, "known dates", testkit.Column[string](app.SQL, `
		SELECT title || to_char(entered_at AT TIME ZONE 'UTC', ' MM-DD') FROM cards c JOIN memberships ON card_id = c.id AND left_at IS NULL
		WHERE c.board_id = $1 AND NOT entry_unknown ORDER BY number`, again.ID), []string{"Open 03-01", "Dated 03-05"})
}

func TestJirasProjectKeyIsNotCalledLeftOut(t *testing.T) {
	_, owner := start(t)
	report, board := importBoard(owner, "", []byte("Summary,Issue key,Status,Project key,Project type\nMow,AB-1,To Do,AB,software\n"))
	testkit.Equal(t, "key", board.Key, "AB")
	checkWarnings(t, report.Warnings, "These fields were left out: “Project type”.")
}
