package transfer_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/transfer"
)

func TestImportKeepsTheBoardsShape(t *testing.T) {
	_, owner := start(t)
	report, board := importBoard(owner, "", fixture(t))

	testkit.Equal(t, "report", report.ImportSummary, transfer.ImportSummary{
		Format: "trello", Columns: 4, Cards: 5, Comments: 1, Moves: 2, Warnings: []string{
			"The board's background was left out.",
			"Trello's log of other edits, such as renames, was left out (1).",
			"Due dates keep their day in the time zone UTC, but not their time of day. (1 card: “Launch”)",
			"Covers were left out. (1 card: “Launch”)",
			"Some comments that Trello counts are not in the file. (1 card: “Launch”)",
			"In all, the file lacks 1 of the comments that Trello counts.",
			"Assignees with no account chosen are shown by name. An owner can match them later, under Members. (1 card: “Launch”)",
		},
	})
	describe := func(c api.Column) string { return fmt.Sprint(c.Name, "/", c.Kind, "/", c.Count) }
	testkit.Equal(t, "name and role", []string{board.Name, board.Role}, []string{"Website", "owner"})
	testkit.Equal(t, "columns", api.Map(board.Columns, describe), []string{"To Do/todo/2", "Doing/doing/0", "Done/done/1"})
	testkit.Equal(t, "archived columns", api.Map(board.ArchivedColumns, describe), []string{"Someday/todo/1"})
	testkit.Equal(t, "limit", fmt.Sprint(*board.Columns[1].WIPLimit, board.Columns[1].WIPMode), "3soft")
	testkit.Equal(t, "labels", api.Map(board.Labels, func(l api.Label) string { return l.Name + "/" + l.Color }), []string{"dark red/red", "Urgent/teal"})
	testkit.Equal(t, "order", owner.Titles(board.Columns[0].ID), []string{"Write the copy", "Café menu 🍰"})
	testkit.Equal(t, "the next number", owner.NewCard(board.Columns[1].ID, "New").Number, 13)
}

func TestImportKeepsACardsDetailsAndPast(t *testing.T) {
	_, owner := start(t)
	_, board := importBoard(owner, "name=Renamed&time_zone=Europe/Berlin", fixture(t))
	launch := owner.Card(owner.Cards(board.Columns[2].ID, "")[0].ID)

	testkit.Equal(t, "options", []string{board.Name, board.TimeZone, *launch.DueDate}, []string{"Renamed", "Europe/Berlin", "2024-03-10"})
	testkit.Equal(t, "assignees", launch.OldAssignees, []string{"Writer"})
	testkit.Equal(t, "labels", launch.LabelIDs, []int64{board.Labels[1].ID})
	testkit.Equal(t, "description", launch.Description, "The big day.\n\n### Steps\n\n- [x] Deploy\n- [ ] Announce\n\n"+
		"### Attachments\n\n- [Plan \\[v2\\]](https://example.com/plan%20%282%29.pdf)")
	testkit.Equal(t, "fields", api.Map(board.Fields, func(f api.CustomField) string { return f.Name + "/" + f.Type }), []string{"Size/select", "Cost/number"})

	comments := testkit.Call[card.CommentPage](owner, fmt.Sprintf("GET /cards/%d/comments", launch.ID), nil).Comments
	testkit.Equal(t, "comments", api.Map(comments, func(c card.Comment) string {
		return c.CreatedAt.Format("Jan 2 ") + c.AuthorName + ": " + c.Body
	}), []string{"Mar 7 Reviewer: Looks good"})
	history := testkit.Call[card.HistoryPage](owner, fmt.Sprintf("GET /cards/%d/history", launch.ID), nil).Events
	testkit.Equal(t, "history", api.Map(history, func(e card.HistoryEvent) string {
		return e.At.Format("Jan 2 ") + e.ActorName + ": " + e.Field + " " + *e.To
	}), []string{"Mar 6 Reviewer: column Done", "Mar 4 Writer: column Doing", "Mar 1 Writer: created To Do"})
}

func TestArchivedCardIsRestoredToItsPlace(t *testing.T) {
	app, owner := start(t)
	_, board := importBoard(owner, "", fixture(t))

	id := testkit.Value[int64](app.SQL, "SELECT id FROM cards WHERE archived_at = '2024-03-08T10:00:00Z'")
	owner.Do(fmt.Sprintf("POST /cards/%d/restore", id), nil).OK()
	testkit.Equal(t, "order", owner.Titles(board.Columns[0].ID), []string{"Old idea", "Write the copy", "Café menu 🍰"})
}

func TestFileSavedOnWindowsGivesTheSameBoard(t *testing.T) {
	_, owner := start(t)
	crlf := bytes.ReplaceAll(fixture(t), []byte("\n"), []byte("\r\n"))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf)
	testkit.Check(t, err)

	for name, file := range map[string][]byte{"byte-order mark": append([]byte("\xef\xbb\xbf"), crlf...), "UTF-16": utf16} {
		_, board := importBoard(owner.With("Content-Type", "text/plain"), "", file)
		testkit.Equal(t, name, owner.Titles(board.Columns[0].ID), []string{"Write the copy", "Café menu 🍰"})
	}
}

func TestBadFileIsRefusedWithItsCause(t *testing.T) {
	app, owner := start(t)
	withCard := func(fields string) string { return `{"lists":[{"id":"a"}],"cards":[{"id":"1"},{` + fields + `}]}` }

	for _, bad := range []struct{ file, cause string }{
		{"", "is empty"},
		{"Just a line of text\n", "neither a board in JSON nor a table"},
		{"PK\x03\x04\x14\x00\xff", "workbook"},
		{"```json\n{}\n```", "text above its JSON"},
		{"// from Vikunja\n[\n {}\n]", "text above its JSON"},
		{`{"cards":[{"visits":[{"entered_at":1}]}]}`, "entry 1 of “cards”"},
		{"<!DOCTYPE html><p>Sign in, please", "web page"},
		{"Title,Status\nTea,Done\nCaf\xe9,Done\n", "Line 3 is not UTF-8"},
		{`{"format":"laneway","version":2}`, "version 2 of Laneway's format"},
		{"[]", "not a Trello board in JSON"},
		{`{"issues":[]}`, "has “lists” and “cards”"},
		{`{"id":"1","idList":"a","name":"Launch","labels":[],"actions":[]}`, "single card"},
		{string(fixture(t)[:300]), "ends too soon, at entry 2 of “actions”"},
		{`{"lists":[],"cards":[]`, "ends too soon"},
		{`{"lists":[],"cards":[]}{}`, "goes on after"},
		{`{"lists":[],"cards":[],"cards":[]}`, "“cards” twice"},
		{`{"lists":[,],"cards":[]}`, "not valid JSON at entry 1 of “lists”"},
		{`{"prefs":` + strings.Repeat("[", 100_000), "exceeded max depth"},
		{`{"lists":{},"cards":[]}`, "“lists” must be a JSON array"},
		{`{"lists":[` + strings.Repeat("{},", 1000) + `{}]}`, "more than 1000 “lists”"},
		{`{"actions":[{"type":"createCard"}]}`, "has no “date”"},
		{withCard(`"name":7`), "entry 2 of “cards”, “name” cannot be a JSON number"},
		{withCard(`"due":"next week"`), "“next week” is not a time"},
		{withCard(`"pos":"top"`), "entry 2 of “cards”"},
		{withCard(`"id":"1","name":"Twin"`), "“Twin” has no “id” of its own"},
		{withCard(`"name":"Caf` + "\xe9" + `"`), "not UTF-8"},
		{"\xef\xbb\xbf" + withCard(`"name":"Caf`+"\xe9"+`"`), "not UTF-8"},
		{withCard(`"desc":"` + strings.Repeat("x", 10<<20) + `"`), "larger than 4 MB"},
	} {
		problem := owner.Do("POST /imports", []byte(bad.file)).Refused(http.StatusUnprocessableEntity, "unreadable_file")
		if !strings.Contains(problem.Detail, bad.cause) {
			t.Errorf("%.60q was refused with %q, want %q in it", bad.file, problem.Detail, bad.cause)
		}
	}
	owner.Do("POST /imports?time_zone=Mars/Olympus", fixture(t)).Refused(http.StatusUnprocessableEntity, "invalid")
	testkit.Equal(t, "boards", boardCount(app), 0)
}

func TestWhatTheSchemaRefusesIsFittedAndReported(t *testing.T) {
	_, owner := start(t)
	long := strings.Repeat("é", 1001)
	comment := func(text string) JSON {
		return JSON{"type": "commentCard", "date": "2999-01-01T00:00:00Z", "data": JSON{"card": JSON{"id": "1"}, "text": text}}
	}
	report, board := importBoard(owner, "", JSON{
		"name": " ", "lists": []JSON{{"id": "a", "name": long, "softLimit": -1}, {"id": "b", "name": " "}},
		"actions": []JSON{comment(" "), comment(strings.Repeat("x", 65_537))},
		"cards": []JSON{
			{"id": "1", "idList": "a", "idShort": 4, "name": long, "desc": "a\x00b", "due": "0201-01-01T00:00:00Z"},
			{"id": "2", "idList": "a", "idShort": 4, "desc": strings.Repeat("€", 400_000), "labels": []JSON{{"name": "Été"}, {"name": "ÉTÉ"}}},
			{"id": "3", "idList": "gone", "name": "Stray"},
		},
	})

	cards := owner.Cards(board.Columns[0].ID, "")
	testkit.Equal(t, "titles", testkit.TitlesOf(cards), []string{strings.Repeat("é", 999) + "…", "Untitled"})
	testkit.Equal(t, "description", owner.Card(cards[0].ID).Description, long+"\n\nab")
	testkit.Equal(t, "numbers", []int64{cards[0].Number, cards[1].Number}, []int64{4, 5})
	testkit.Equal(t, "the stray card", owner.Titles(board.Columns[2].ID), []string{"Stray"})
	checkWarnings(t, report.Warnings,
		"Blank names", "Names were cut", "List limits", "Titles were cut", "NUL", "Due dates outside", "Blank titles", "Descriptions were cut",
		"were merged", "numbers that were taken", "“No list”", "Blank comments", "Comments were cut", "in the future",
	)
}

func TestFailedImportLeavesNothing(t *testing.T) {
	app, owner := start(t)
	app.SQL.Exec("ALTER TABLE comments DROP CONSTRAINT comments_body_valid, ADD CONSTRAINT comments_body_valid CHECK (false)")

	owner.Do("POST /imports", fixture(t)).Refused(http.StatusUnprocessableEntity, "invalid")
	testkit.Equal(t, "boards", boardCount(app), 0)
}

func TestRepeatedImportMakesOneBoard(t *testing.T) {
	app, owner := start(t)
	owner = owner.With("Idempotency-Key", "once")
	file := fixture(t)

	reports := testkit.Concurrently(4, func(int) transfer.ImportReport {
		return testkit.Call[transfer.ImportReport](owner, "POST /imports", file)
	})
	testkit.Equal(t, "replies", reports[1:], reports[:3])
	owner.Do("POST /imports", append(file, '\n')).Refused(http.StatusUnprocessableEntity, "idempotency_key_reused")
	owner.Do("POST /imports?name=Other", file).Refused(http.StatusUnprocessableEntity, "idempotency_key_reused")
	testkit.Equal(t, "boards", boardCount(app), 1)
}

func TestLargeImportIsPlannedForItsSize(t *testing.T) {
	t.Parallel()
	app := testkit.StartFresh(t)
	t.Cleanup(app.SQL.CheckInvariants)
	owner := app.User("Owner")
	for range 10 { // leaves every connection with plans for small tables
		owner.Do("POST /boards/sample", nil).OK()
	}
	cards := make([]JSON, 2000)
	for i := range cards {
		cards[i] = JSON{"id": fmt.Sprint(i), "idList": "a", "name": fmt.Sprint("Card ", i), "labels": []JSON{{"name": "Bug"}}}
	}
	importBoard(owner, "", JSON{"lists": []JSON{{"id": "a"}}, "cards": cards})

	testkit.Equal(t, "rows that the planner expects", testkit.Value[int](app.SQL, "SELECT reltuples::integer FROM pg_class WHERE relname = 'cards'"),
		testkit.Value[int](app.SQL, "SELECT count(*) FROM cards"))

	app.Stop() // connections report their counts as they close
	testkit.Eventually(t, "the import is counted", func() bool {
		return testkit.Value[bool](app.SQL, "SELECT n_tup_ins > 2000 FROM pg_stat_user_tables WHERE relname = 'card_labels'")
	})
	if scans := testkit.Value[int](app.SQL, `SELECT sum(idx_scan) FROM pg_stat_user_indexes WHERE indexrelname LIKE 'cards\_by\_%'`); scans >= len(cards) {
		t.Errorf("%d lookups went through an index that is for sorting a board", scans)
	}
}

func TestHalfACharacterIsReported(t *testing.T) {
	_, owner := start(t)
	const trello = `{"name":"B","lists":[{"id":"l","name":"To do"}],"cards":[{"id":"a","idList":"l","name":"Plain"},{"id":"b","idList":"l","name":"Ship %s"}]}`
	// Many whole pairs, so that some lie across the ends of the reader's buffers.
	report, _ := importBoard(owner, "", []byte(fmt.Sprintf(trello, strings.Repeat(`\ud83d\ude80 `, 900)+`\\ud83d`)))
	testkit.Equal(t, "whole characters are reported", strings.Contains(strings.Join(report.Warnings, " "), "Halves"), false)

	own := strings.Replace(string(exportBoard(owner, report.BoardID, "json")), "Ship ", `Ship \ude80`, 1)
	for _, file := range []string{fmt.Sprintf(trello, `\ud83d`), own} {
		report, _ = importBoard(owner, "", []byte(file))
		checkWarnings(t, report.Warnings, "Halves of characters", "of “cards”")
	}
}
