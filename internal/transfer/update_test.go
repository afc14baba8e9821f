package transfer_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/transfer"
)

// updateBoard also checks that the preview foretold the report, and wrote nothing.
func updateBoard(owner *testkit.Client, boardID int64, file []byte) transfer.ImportReport {
	owner.T.Helper()
	path, before := fmt.Sprintf("POST /boards/%d/imports", boardID), exportBoard(owner, boardID, "json")
	preview := testkit.Call[transfer.ImportPreview](owner, path+"/preview", file)
	testkit.Equal(owner.T, "after the preview", string(exportBoard(owner, boardID, "json")), string(before))
	report := testkit.Call[transfer.ImportReport](owner, path, file)
	testkit.Equal(owner.T, "foretold", describeUpdate(preview.Update), describeUpdate(report.Update))
	return report
}

func describeUpdate(u *transfer.ImportUpdate) string {
	var counts []string
	for i, count := range []int{u.Added, u.Updated, u.Unchanged, u.Gone, u.Absent, u.Comments, u.Conflicts} {
		if count > 0 {
			counts = append(counts, fmt.Sprint(count, " ", []string{"added", "updated", "unchanged", "gone", "absent", "comments", "conflicts"}[i]))
		}
	}
	return strings.Join(counts, ", ")
}

func describeChanges(changes []transfer.ImportChange) []string {
	return api.Map(changes, func(c transfer.ImportChange) string {
		return fmt.Sprintf("%s %s%s: %s → %s", c.Key, c.Field, c.Name, c.Here, c.File)
	})
}

// forgetImports leaves the database as a release that remembered no file did.
func forgetImports(app *testkit.Instance) {
	app.SQL.Exec("DELETE FROM imported_cards; DELETE FROM board_imports")
}

func checkSameFileChangesNothing(app *testkit.Instance, owner *testkit.Client, first transfer.ImportReport, file []byte) {
	owner.T.Helper()
	before := testkit.Column[string](app.SQL, contents, first.BoardID)
	for _, when := range []string{"remembered", "forgotten"} {
		update := updateBoard(owner, first.BoardID, file).Update
		testkit.Equal(owner.T, when+" changes", describeChanges(append(update.Changes, update.Kept...)), []string{})
		testkit.Equal(owner.T, when, describeUpdate(update), fmt.Sprint(first.Cards, " unchanged"))
		testkit.Equal(owner.T, "the board", testkit.Column[string](app.SQL, contents, first.BoardID), before)
		forgetImports(app)
	}
}

// What a file can say of each card, with no times and no ids.
const stated = `
	SELECT (c.title, c.description, c.priority, c.start_date, c.due_date, c.estimate::float8, c.blocked, c.blocked_reason, c.comment_count,
	        c.archived_at IS NULL, p.title, (SELECT name FROM columns WHERE id = s.column_id),
	        ARRAY(SELECT name FROM labels WHERE id = ANY (s.label_ids) ORDER BY 1),
	        ARRAY(SELECT name FROM users WHERE id = ANY (s.assignee_ids) UNION SELECT unnest(c.old_assignees) ORDER BY 1),
	        ARRAY(SELECT (name, c.field_values -> id::text)::text FROM custom_fields WHERE c.field_values ? id::text ORDER BY 1),
	        ARRAY(SELECT (kind, o.title) FROM card_links JOIN cards o ON o.id = other_id WHERE card_id = c.id AND kind <> 'related'
	              UNION ALL SELECT (kind, o.title) FROM card_links JOIN cards o ON o.id = card_id + other_id - c.id
	              WHERE c.id IN (card_id, other_id) AND kind = 'related' ORDER BY 1))::text
	FROM cards c JOIN card_summaries s USING (id) LEFT JOIN cards p ON p.id = c.parent_id WHERE c.board_id = $1 ORDER BY 1`

const trialHeader = "Key,Title,Status,Description,Labels,Assignee,Due date,Priority,Parent,Blocked by,Cost\n"

func TestANewerExportNeverOverwritesWhatWasChangedHere(t *testing.T) {
	const column, title = "AB-2 column: Done → Doing", "AB-2 title: Rake well → Rake more"
	for remembered, want := range map[bool]struct {
		tags, rest string
		kept       []string
	}{
		true: {"{tools},{Al}", "1 absent, 2 conflicts", []string{column, title}},
		// Without the last file, no label or assignee is known to have been taken off, nor the due date to have stayed.
		false: {`"{garden,tools}","{Al,Zoë}"`, "3 conflicts", []string{column, "AB-2 due_date: 2027-04-01 → 2027-03-02", title}},
	} {
		t.Run(fmt.Sprint("remembered ", remembered), func(t *testing.T) {
			app, owner := start(t)
			_, board := importBoard(owner, "", []byte(trialHeader+
				"AB-1,Mow,To do,Front,garden,Zoë,2027-03-01,Low,,,10\n"+
				"AB-2,Rake,To do,Leaves,garden,Zoë,2027-03-02,Low,,,20\n"+
				"AB-3,Sow,To do,,,,,,,,30\n"+
				"AB-4,Dig,Done,,,,,,,,40\n"))
			if !remembered {
				forgetImports(app)
			}
			id := func(key string) int64 { return testkit.Call[api.Card](owner, "GET /keys/"+key, nil).ID }
			owner.Edit(id("AB-2"), JSON{"title": "Rake well", "version": 1, "due_date": "2027-04-01"})
			owner.Move(id("AB-2"), JSON{"column_id": board.Columns[1].ID})
			own := owner.NewCard(board.Columns[0].ID, "Made here")

			newer := []byte(trialHeader +
				"AB-1,Mow again,Doing,Back,tools,Al,2027-03-09,High,AB-5,AB-2,11\n" +
				"AB-2,Rake more,Doing,Twigs,garden,Zoë,2027-03-02,Low,,,20\n" +
				"AB-4,Dig,Done,,,,,,,,40\n" +
				"AB-5,Garden,To do,,,,,,,AB-4,50\n")
			report := updateBoard(owner, board.ID, newer)
			testkit.Equal(t, "the cards", testkit.Column[string](app.SQL, stated, board.ID), []string{
				`("Made here","",,,,,f,"",0,t,,"To do",{},{},{},{})`,
				`("Mow again",Back,high,,2027-03-09,,f,"",0,t,Garden,Doing,` + want.tags + `,"{""(Cost,11)""}","{""(blocked_by,\\""Rake well\\"")""}")`,
				`("Rake well",Twigs,low,,2027-04-01,,f,"",0,t,,Done,{garden},{Zoë},"{""(Cost,20)""}",{})`,
				`(Dig,"",,,,,f,"",0,t,,Done,{},{},"{""(Cost,40)""}",{})`,
				`(Garden,"",,,,,f,"",0,t,,"To do",{},{},"{""(Cost,50)""}","{""(blocked_by,Dig)""}")`,
				`(Sow,"",,,,,f,"",0,t,,"To do",{},{},"{""(Cost,30)""}",{})`,
			})
			testkit.Equal(t, "counts", describeUpdate(report.Update), "1 added, 2 updated, 1 unchanged, "+want.rest)
			testkit.Equal(t, "kept", describeChanges(report.Update.Kept), want.kept)
			testkit.Equal(t, "new", [][]string{report.Update.NewColumns, report.Update.NewLabels}, [][]string{{"Doing"}, {"tools"}})
			testkit.Equal(t, "the number that was taken here", id("AB-5"), own.ID)
			checkWarnings(t, report.Warnings, "got the next free ones")
			testkit.Equal(t, "left unchanged by a repeat", updateBoard(owner, board.ID, newer).Update.Unchanged, 4)
		})
	}
}

func TestWhatWasDeletedHereStaysDeleted(t *testing.T) {
	app, owner := start(t)
	_, board := importBoard(owner, "", []byte(trialHeader+"AB-1,Mow,To do,,garden,,,,,,1\nAB-2,Rake,To do,,,,,,,,2\nAB-3,Sow,To do,,,,,,,,3\n"))
	cards := owner.Cards(board.Columns[0].ID, "")
	owner.Do(fmt.Sprintf("POST /cards/%d/archive", cards[0].ID), nil).OK()
	owner.Do(fmt.Sprintf("DELETE /cards/%d", cards[0].ID), nil).OK()
	owner.Move(cards[2].ID, JSON{"column_id": owner.NewBoard("Other").Todo})
	owner.Do(fmt.Sprintf("DELETE /labels/%d", board.Labels[0].ID), nil).OK()
	owner.Do(fmt.Sprintf("DELETE /fields/%d", board.Fields[0].ID), nil).OK()

	report := updateBoard(owner, board.ID, []byte(trialHeader+
		"AB-1,Mow again,To do,,garden,,,,,,1\nAB-2,Rake,To do,,garden,,,,AB-1,,5\nAB-3,Sow again,To do,,,,,,,,3\nAB-4,Dig,To do,,garden,,,,AB-1,AB-3,4\n"))
	testkit.Equal(t, "counts", describeUpdate(report.Update), "1 added, 1 unchanged, 2 gone, 3 conflicts")
	testkit.Equal(t, "the cards", testkit.Column[string](app.SQL, stated, board.ID), []string{
		`(Dig,"",,,,,f,"",0,t,,"To do",{},{},{},{})`, `(Rake,"",,,,,f,"",0,t,,"To do",{},{},"{""(Cost,2)""}",{})`,
	})
	testkit.Equal(t, "the card that left", owner.Card(cards[2].ID).Title, "Sow")
	checkWarnings(t, report.Warnings, "New cards came without")
}

func TestANewerExportIsInTheRecordButSetsNothingOff(t *testing.T) {
	app, owner := start(t)
	trello := func(list, more string) []byte {
		return fmt.Appendf(nil, `{"name":"Crew","lists":[{"id":"l","name":"To do"},{"id":"d","name":"Doing"}],
			"cards":[{"id":"a","idShort":1,"idList":%q,"name":"Mow","pos":1},{"id":"b","idShort":2,"idList":"d","name":"Rake","pos":1}],"actions":[%s
			{"type":"createCard","date":"2026-03-01T10:00:00Z","memberCreator":{"fullName":"Ann"},"data":{"card":{"id":"a"},"list":{"id":"l"}}}]}`, list, more)
	}
	_, board := importBoard(owner, "", trello("l", ""))
	mow, doing := owner.Cards(board.Columns[0].ID, "")[0].ID, board.Columns[1].ID
	watcher := owner.Add(testkit.Board{Board: board}, app.User("Watcher"), "editor")
	watcher.Do(fmt.Sprintf("PUT /boards/%d/watch", board.ID), nil).OK()
	owner.Do(fmt.Sprintf("PATCH /columns/%d", doing), JSON{"wip_limit": 1, "wip_mode": "hard"}).OK()
	owner.Do(fmt.Sprintf("POST /boards/%d/rules", board.ID), JSON{
		"name": "Greet", "when": JSON{"type": "card.moved"}, "actions": []JSON{{"type": "comment", "body": "Moved"}},
	}).OK()
	socket, rev := watcher.Watch(board.ID)

	report := updateBoard(owner, board.ID, trello("d", `
		{"type":"commentCard","date":"2026-03-03T10:00:00Z","memberCreator":{"fullName":"Ann"},"data":{"card":{"id":"a"},"text":"Ask @watcher"}},
		{"type":"updateCard","date":"2026-03-02T10:00:00Z","memberCreator":{"fullName":"Ann"},"data":{"card":{"id":"a"},"listBefore":{"id":"l"},"listAfter":{"id":"d"}}},`))
	testkit.Equal(t, "counts", describeUpdate(report.Update), "1 updated, 1 unchanged, 1 comments")
	socket.Next("changed")
	changed := testkit.Call[struct{ Cards []api.Card }](owner, fmt.Sprintf("GET /boards/%d/changes?since=%d", board.ID, rev), nil)
	testkit.Equal(t, "changes", testkit.TitlesOf(changed.Cards), []string{"Mow"})
	testkit.Equal(t, "past a hard limit", owner.Titles(doing), []string{"Rake", "Mow"})
	testkit.Equal(t, "history", api.Map(testkit.Call[card.HistoryPage](owner, fmt.Sprintf("GET /cards/%d/history", mow), nil).Events, func(e card.HistoryEvent) string {
		return fmt.Sprint(e.At.UTC().Format("Jan 2 "), e.ActorName, " ", e.Field)
	}), []string{"Mar 2 Ann column", "Mar 1 Ann created"})
	app.SQL.NotifyWatchers()
	testkit.Equal(t, "notified", testkit.Value[int](app.SQL, "SELECT count(*) FROM inbox_items"), 0)

	// Rules go in order, so once this move has had its answer, the import's has been passed.
	owner.Move(owner.Cards(doing, "")[0].ID, JSON{"column_id": board.Columns[0].ID})
	const runs = "SELECT c.title FROM rule_runs JOIN cards c ON c.id = card_id"
	testkit.Eventually(t, "the rule runs", func() bool { return len(testkit.Column[string](app.SQL, runs)) > 0 })
	testkit.Equal(t, "rules ran on", testkit.Column[string](app.SQL, runs), []string{"Rake"})

	path := fmt.Sprintf("POST /boards/%d/imports", board.ID)
	owner.Do(path, []byte(trialHeader+"AB-1,Mow,To do,,,,,,,,\n")).Refused(http.StatusUnprocessableEntity, "unreadable_file")
	owner.Do(path+"?name=Other", trello("d", "")).Refused(http.StatusUnprocessableEntity, "invalid")
}

func TestTheSameFileChangesNothing(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.*")
	testkit.Check(t, err)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			app, owner := start(t)
			report, _ := importBoard(owner, "", readFile(t, path))
			checkSameFileChangesNothing(app, owner, report, readFile(t, path))
		})
	}
}

func TestABoardsOwnExportAddsNothingToIt(t *testing.T) {
	_, owner := start(t)
	for _, format := range []string{"json", "csv"} {
		board := owner.NewBoard("Own")
		ids := owner.NewCards(board.Todo, "Twin", "Twin", "Three")
		file := exportBoard(owner, board.ID, format)
		owner.Edit(ids[2], JSON{"title": "Renamed since", "version": 1})
		testkit.Equal(t, format, describeUpdate(updateBoard(owner, board.ID, file).Update), "3 unchanged, 1 conflicts")
		testkit.Equal(t, "titles", owner.Titles(board.Todo), []string{"Twin", "Twin", "Renamed since"})
	}
}

func TestANewColumnComesWithItsSettings(t *testing.T) {
	app, owner := start(t)
	board := owner.NewBoard("Source")
	_, follower := importBoard(owner, "", exportBoard(owner, board.ID, "json"))
	added := testkit.Call[api.Column](owner, fmt.Sprintf("POST /boards/%d/columns", board.ID), JSON{"name": "Queue", "kind": "doing"})
	owner.Do(fmt.Sprintf("PATCH /columns/%d", added.ID), JSON{"waiting": true, "wip_limit": 3}).OK()

	updateBoard(owner, follower.ID, exportBoard(owner, board.ID, "json"))
	testkit.Equal(t, "settings", testkit.Value[string](app.SQL,
		"SELECT (kind, waiting, wip_limit)::text FROM columns WHERE board_id = $1 AND name = 'Queue'", follower.ID), "(doing,t,3)")
}

func TestABoardThatFollowsItsExportsEndsAsAFreshImportDoes(t *testing.T) {
	for _, format := range []string{"json", "csv"} {
		t.Run(format, func(t *testing.T) {
			app, owner := start(t)
			w := workshop{random: rand.New(rand.NewPCG(uint64(len(format)), 11)), board: owner.NewBoard("Busy"), sql: app.SQL}
			owner.NewCards(w.board.Todo, "One", "Two", "Three")
			_, follower := importBoard(owner, "", exportBoard(owner, w.board.ID, format))
			for round := range 5 {
				for range 50 {
					w.act(owner)
				}
				file := exportBoard(owner, w.board.ID, format)
				report := updateBoard(owner, follower.ID, file)
				testkit.Equal(t, "conflicts", describeChanges(report.Update.Kept), []string{})
				_, fresh := importBoard(owner, "", file)
				got, want := testkit.Column[string](app.SQL, stated, follower.ID), testkit.Column[string](app.SQL, stated, fresh.ID)
				testkit.Equal(t, "cards that only the follower has", len(got)-len(want), report.Update.Absent)
				if report.Update.Absent == 0 {
					testkit.Equal(t, fmt.Sprint("round ", round), got, want)
				}
			}
		})
	}
}

func TestANewerExportBringsItsNewFilesOnce(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	old := owner.NewCard(board.Todo, "Old").ID
	owner.Attach(old, "first.txt", []byte("first"))
	export := func() []byte {
		return owner.Do(fmt.Sprintf("GET /boards/%d/export?format=zip", board.ID), nil).OK().Body
	}
	trial := testkit.Call[transfer.ImportReport](owner, "POST /imports", export()).BoardID

	owner.Attach(old, "second.txt", []byte("second"))
	owner.Attach(owner.NewCard(board.Todo, "New").ID, "third.txt", []byte("third"))
	newer := export()
	for range 2 {
		updateBoard(owner, trial, newer)
		var contents []string
		for _, id := range testkit.Column[int64](app.SQL, "SELECT id FROM attachments WHERE board_id = $1 ORDER BY name", trial) {
			contents = append(contents, string(owner.Do(fmt.Sprintf("GET /attachments/%d/content", id), nil).OK().Body))
		}
		testkit.Equal(t, "files", contents, []string{"first", "second", "third"})
	}
	testkit.Equal(t, "counts", testkit.Column[int](app.SQL, "SELECT attachment_count FROM cards WHERE board_id = $1 ORDER BY id", trial), []int{2, 1})
}

func TestANewerExportNeverJoinsSeveralValuesIntoOneOption(t *testing.T) {
	app, owner := start(t)
	const header = "Summary,Issue key,Status,Sprint,Sprint,Team,Team\n"
	_, board := importBoard(owner, "", []byte(header+"Mow,AB-1,To Do,S1,,Red,\n"))
	report := updateBoard(owner, board.ID, []byte(header+"Mow,AB-1,To Do,S1,S2,Red,Blue\n"))
	testkit.Equal(t, "made", describeChanges(report.Update.Changes), []string{"AB-1 fieldSprint: S1 → S1, S2"})
	testkit.Equal(t, "kept", describeChanges(report.Update.Kept), []string{"AB-1 fieldTeam: Red → Blue, Red"})
	testkit.Equal(t, "warnings", report.Warnings, []string{
		"Values that the type of their field cannot hold were left out, and are listed as conflicts. (1 card: “Mow”)",
	})
	testkit.Equal(t, "options", testkit.Column[string](app.SQL, "SELECT name FROM field_options ORDER BY 1"), []string{"Red", "S1", "S2"})
}
