package transfer_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/transfer"
)

func search(as *testkit.Client, query string) []card.LocatedCard {
	as.T.Helper()
	return testkit.Call[card.SearchResults](as, "GET /search?q="+url.QueryEscape(query), nil).Cards
}

func TestJiraExportBecomesABoard(t *testing.T) {
	app, owner := start(t)
	report, board := importBoard(owner, "time_zone=America/New_York", readFile(t, "testdata/jira.csv"))

	testkit.Equal(t, "board", []string{report.Format, board.Name, describeColumns(board)},
		[]string{"jira", "Web shop", "To Do/todo/1, Checking/doing/1, Done/done/1, Won't Do/dropped/1"})
	paid, invoice, epic := owner.Card(search(owner, "SHOP-10")[0].ID), search(owner, "SHOP-11")[0], search(owner, "SHOP-1")[0]
	testkit.Equal(t, "fields", fmt.Sprintln(paid.Number, *paid.OldKey, *paid.DueDate, *paid.Estimate, len(paid.LabelIDs), paid.CommentCount, paid.CreatedAt),
		"10 SHOP-10 2026-03-10 5 2 2 2026-03-02 14:27:00 +0000 UTC\n")
	testkit.Equal(t, "description", paid.Description, "## Goal\n\nTake **cards**, as [the guide](<https://example.com/guide>) says.")
	testkit.Equal(t, "a custom field", fmt.Sprintln(board.Fields[0].Name, board.Fields[0].Type), "Work type select\n")
	testkit.Equal(t, "assignees", fmt.Sprint(paid.AssigneeIDs, invoice.OldAssignees), fmt.Sprint([]int64{owner.ID}, []string{"Reviewer"}))
	testkit.Equal(t, "parents, by id and by key", []int64{*paid.ParentID, *invoice.ParentID}, []int64{epic.ID, epic.ID})
	testkit.Equal(t, "progress", epic.Progress, 50)
	testkit.Equal(t, "comments", api.Map(testkit.Call[card.CommentPage](owner, fmt.Sprintf("GET /cards/%d/comments", paid.ID), nil).Comments,
		func(c card.Comment) string { return c.AuthorName + ": " + c.Body }), []string{": No date here", "Writer: Ask @Writer; then ship"})
	testkit.Equal(t, "a lead time, and no cycle time",
		testkit.Value[string](app.SQL, "SELECT format('%s/%s', lead_days, cycle_days) FROM analytics.cycle_times"), "4/")
	checkWarnings(t, report.Warnings, "only named in the description. (1 row: line 6)", "no cycle time")
}

func TestEachOldKeyFindsItsCardFirst(t *testing.T) {
	app, owner := start(t)
	file := "Key,Title,Status\n"
	for i := 1; i <= 100; i++ {
		file += fmt.Sprintf("ABC-%d,Card,Open\n", i)
	}
	_, board := importBoard(owner, "", []byte(file))

	for i := 1; i <= 100; i++ {
		key := fmt.Sprint("ABC-", i)
		testkit.Equal(t, "found first", *search(owner, strings.ToLower(key))[0].OldKey, key)
	}
	testkit.Equal(t, "found by their start", len(search(owner, "ABC-1")), 12)
	filtered := owner.Cards(board.Columns[0].ID, "q=abc-1")
	testkit.Equal(t, "filtered", api.Map(filtered, func(c api.Card) string { return *c.OldKey }), []string{"ABC-1"})
	testkit.Equal(t, "an outsider's results", len(search(app.User("Outsider"), "ABC-1")), 0)
}

func TestTreeThatTheSchemaRefusesIsCutAndReported(t *testing.T) {
	app, owner := start(t)
	file := "Title,Status,Parent\nEgg,Open,Hen\nHen,Open,Egg\nSelf,Open,Self\n"
	for level := 10; level > 1; level-- {
		file += fmt.Sprintf("Level %d,Open,Level %d\n", level, level-1)
	}
	report, _ := importBoard(owner, "", []byte(file+"Level 1,Open,\n"))

	testkit.Equal(t, "roots", testkit.Column[string](app.SQL, "SELECT title FROM cards WHERE parent_id IS NULL ORDER BY title"),
		[]string{"Hen", "Level 1", "Level 9", "Self"})
	checkWarnings(t, report.Warnings, "their own ancestors were left without a parent. (2 cards", "8 levels")
}

func TestImportedTextCanBeEdited(t *testing.T) {
	_, owner := start(t)
	deep := strings.Repeat(">", 200) + " deep"
	report, board := importBoard(owner, "", []byte("Title,Status,Description\nQuote,Open,"+deep))

	imported := owner.Card(owner.Cards(board.Columns[0].ID, "")[0].ID)
	testkit.Equal(t, "description", imported.Description, "```\n"+deep+"\n```")
	owner.Edit(imported.ID, JSON{"description": imported.Description + "\n\nMore", "version": 1})
	checkWarnings(t, report.Warnings, "code block")
}

func TestPreviewAsksWhatTheOptionsAnswer(t *testing.T) {
	app, owner := start(t)
	file := []byte("Was;Wo;Due\nCaf\xe9;Limbo;01/02/2026\n")
	query := url.Values{"encoding": {"windows-1252"}}
	preview := func() transfer.ImportPreview {
		return testkit.Call[transfer.ImportPreview](owner, "POST /imports/preview?"+query.Encode(), file)
	}

	testkit.Equal(t, "fields", preview().Fields, []transfer.ImportField{
		{Header: "Was", Role: "text", Example: "Café"}, {Header: "Wo", Role: "text", Example: "Limbo"}, {Header: "Due", Role: "due", Example: "01/02/2026"},
	})
	checkWarnings(t, []string{preview().Obstacle}, "looks like the title")
	query.Set("fields", `{"Was":"title","Wo":"status"}`)
	testkit.Equal(t, "dates", []string{preview().DateOrder, preview().Obstacle}, []string{
		"ambiguous", "“01/02/2026” on line 2 could be 1 February 2026 (dmy) or 2 January 2026 (mdy), and no other date in the file settles it. Choose the date order.",
	})
	query.Set("date_order", "dmy")
	testkit.Equal(t, "columns", preview().NewColumns, []transfer.ImportColumn{{Name: "Limbo", Kind: "todo", Cards: 1, Titles: []string{"Café"}}})
	testkit.Equal(t, "boards", boardCount(app), 0)

	query.Set("kinds", `{"Limbo":"doing"}`)
	report, board := importBoard(owner, query.Encode(), file)
	testkit.Equal(t, "the report", report.ImportSummary, preview().ImportSummary)
	testkit.Equal(t, "the board", describeColumns(board)+" "+*owner.Cards(board.Columns[0].ID, "")[0].DueDate, "Limbo/doing/1 2026-02-01")

	for _, bad := range []string{"encoding=klingon", "fields=[", `kinds={"Limbo":"lost"}`, "date_order=dym", "time_zone=Local"} {
		owner.Do("POST /imports?"+bad, file).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	owner.Do(`POST /imports?kinds={"Nowhere":"done"}`, fixture(t)).Refused(http.StatusUnprocessableEntity, "unreadable_file")
}

func TestStreamTellsProgressAndThenTheOutcome(t *testing.T) {
	app, owner := start(t)
	stream := func(file string) (events []transfer.ImportEvent) {
		for line := range bytes.Lines(owner.Do("POST /imports/stream", []byte(file)).OK().Body) {
			var event transfer.ImportEvent
			testkit.Check(t, json.Unmarshal(line, &event))
			events = append(events, event)
		}
		return events
	}

	events := stream("Title,Status,Parent\n" + strings.Repeat("Step,Done,Plan\n", 2600) + "Plan,Open,\n")
	testkit.Equal(t, "progress", api.Map(events[:3], func(e transfer.ImportEvent) transfer.ImportProgress { return *e.Progress }),
		[]transfer.ImportProgress{{Total: 2601}, {Done: 2500, Total: 2601}, {Done: 2601, Total: 2601}})
	testkit.Equal(t, "cards, and children over two batches", []int32{int32(events[3].Report.Cards), search(owner, "Plan")[0].ChildrenDone}, []int32{2601, 2600})

	owner.Do("POST /imports/stream", []byte("no table")).Refused(http.StatusUnprocessableEntity, "unreadable_file")
	app.SQL.Exec("ALTER TABLE comments DROP CONSTRAINT comments_body_valid, ADD CONSTRAINT comments_body_valid CHECK (false)")
	events = stream("Title,Status,Comment\nPlan,Open,Hello\n")
	testkit.Equal(t, "a late failure", events[len(events)-1].Problem.Code, "invalid")
	testkit.Equal(t, "boards", boardCount(app), 1)
}

func TestAFinishWithNoDateCountsOnNoDay(t *testing.T) {
	app, owner := start(t)
	_, board := importBoard(owner, "", []byte("Title,Status,Created,Completed\nDated,Done,2024-03-01,2024-03-05\nUndated,Done,2024-03-01,\n"))
	checkRoundTrip(owner, board.ID)

	testkit.Equal(t, "finishes, on the board and its copy", testkit.Column[string](app.SQL,
		"SELECT day || ' ' || finished FROM analytics.throughput WHERE finished > 0"), []string{"2024-03-05 1", "2024-03-05 1"})
	testkit.Equal(t, "cards with a lead time", testkit.Column[string](app.SQL, "SELECT DISTINCT title FROM analytics.cycle_times"), []string{"Dated"})
}

func TestAPreviewTakesTheZonesThatABoardDoes(t *testing.T) {
	_, owner := start(t)
	board := owner.NewBoard("Zoned")
	native := exportBoard(owner, board.ID, "json")
	for name, want := range map[string]string{"Asia/Calcutta": "Asia/Kolkata", "Etc/GMT+5": "Etc/GMT+5", "US/Samoa/x": "", "Etc/GMT0": "", "EST": ""} {
		for how, reply := range map[string]testkit.Reply{
			"board":   owner.Do(fmt.Sprintf("PATCH /boards/%d", board.ID), JSON{"time_zone": name}),
			"chosen":  owner.Do("POST /imports/preview?time_zone="+url.QueryEscape(name), []byte("Title,Status\nCard,Open")),
			"in JSON": owner.Do("POST /imports/preview", bytes.Replace(native, []byte("UTC"), []byte(name), 1)),
		} {
			if want == "" {
				testkit.Equal(t, name+", "+how, reply.Status, http.StatusUnprocessableEntity)
			} else {
				testkit.Equal(t, name+", "+how, testkit.Decode[JSON](reply)["time_zone"], any(want))
			}
		}
	}
}

func TestOurExportKeepsItsNumbersWhenAScriptWritesThemAsFractions(t *testing.T) {
	app, owner := start(t)
	_, board := importBoard(owner, "", []byte("Key,Title,Status\nAB-12,Mow,To do\n"))
	_, again := importBoard(owner, "", []byte(strings.Replace(string(exportBoard(owner, board.ID, "csv")), "\n12,", "\n12.0,", 1)))
	testkit.Equal(t, "number", testkit.Value[int](app.SQL, "SELECT number FROM cards WHERE board_id = $1", again.ID), 12)
}
