package transfer_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakeplanka"
	"example.com/laneway/internal/transfer"
)

// packFiles takes names and contents in turn.
func packFiles(t *testing.T, entries ...string) []byte {
	t.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for i := 0; i < len(entries); i += 2 {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: entries[i]})
		testkit.Check(t, err)
		_, err = entry.Write([]byte(entries[i+1]))
		testkit.Check(t, err)
	}
	testkit.Check(t, archive.Close())
	return packed.Bytes()
}

// describeCards gives a line for each card. A visit reads as its column and the day of March on which it began,
// after ? if history is missing before it, and ?? if that day is only a bound.
func describeCards(app *testkit.Instance, owner *testkit.Client, boardID int64) []string {
	lines := testkit.Column[string](app.SQL, `
		SELECT concat_ws(' | ', number || ' ' || title,
			(SELECT string_agg(repeat('?', history_missing::int + entry_unknown::int) || col.name || ' ' || extract(day FROM entered_at), ', ' ORDER BY m.id)
			 FROM memberships m JOIN columns col ON col.id = m.column_id WHERE m.card_id = c.id),
			'archived ' || extract(day FROM archived_at), priority, 'start ' || start_date, 'due ' || due_date,
			'for ' || nullif(array_to_string(old_assignees, ', '), ''), 'in ' || (SELECT title FROM cards WHERE id = c.parent_id),
			(SELECT string_agg(l.name || '/' || l.color, ', ') FROM card_labels JOIN labels l ON l.id = label_id WHERE card_id = c.id),
			(SELECT string_agg(f.name || ':' || f.type || '=' || (c.field_values ->> f.id::text), ', ' ORDER BY f.id) FROM custom_fields f WHERE f.board_id = c.board_id),
			(SELECT string_agg(concat(author_name, ': ', body), ', ' ORDER BY id) FROM comments WHERE card_id = c.id),
			nullif(regexp_replace(description, 'attachment:[1-9]\d*', 'attachment:N', 'g'), ''))
		FROM cards c WHERE board_id = $1 ORDER BY number`, boardID)
	for _, file := range testkit.Column[[]string](app.SQL, "SELECT ARRAY[id::text, name] FROM attachments WHERE board_id = $1 ORDER BY id", boardID) {
		lines = append(lines, file[1]+" has "+string(owner.Do("GET /attachments/"+file[0]+"/content", nil).OK().Body))
	}
	return lines
}

const notionID = " 0123456789abcdef0123456789abcdef"

func TestOtherToolsExports(t *testing.T) {
	app, owner := start(t)
	notion := packFiles(t,
		"Tasks"+notionID+".csv", "Aufgabe,Status\n",
		"Tasks"+notionID+"_all.csv", "\ufeffAufgabe,Status,Created time\nMow,Not started,\"March 1, 2026 10:00 AM\"\nMow,Next,\"March 2, 2026 10:00 AM\"\n",
		"Tasks/Mow 1.md", "# Mow\n\nStatus: Next\n\nThe back\n",
		"Tasks/Mow 2.md", "# Mow\n\nStatus: Not started\n\nThe front: ![plan](Mow%202/plan%20(1).txt)\n",
		"Tasks/Mow 2/plan (1).txt", "the plan", "Other.md", "# Other")
	for _, want := range []struct {
		format, columns, warning string
		file                     []byte
		cards                    []string
	}{
		{"wekan", "To do/todo/0, Doing/doing/0, Done/done/1", "“lost.txt”", readFile(t, "testdata/wekan.json"), []string{
			"7 Mow | To do 1, Doing 3, Done 5 | start 2026-03-02 | due 2026-03-13 | for bo, Ann Lee | Garden/green | " +
				"Swimlane:select=Front, Size:select=Large, Seen:date=2026-03-04, Cost:number=12, Hours spent:number=1.5 | bo: Short, please | " +
				"See [the plan](attachment:N)\n\n### Steps\n\n- [x] Fuel\n- [ ] Push",
			"9 Edge | To do 2 | archived 4 | in Mow | Swimlane:select=Back", "plan.txt has the plan",
		}},
		{"deck", "To do/todo/0, Doing/doing/1, Over/done/1", "(1 board: “Shed”)", readFile(t, "testdata/deck.json"), []string{
			"21 Mow | To do 1, ?Over 5 | due 2026-03-13 | for Ann Lee | Garden/green | Ann Lee: Short, please | Twice",
			"22 Rake | ??Doing 4", "plan.txt has why???",
		}},
		{"vikunja", "To do/todo/1, Over/done/1", "“Inbox”", packFiles(t, "data.json", string(readFile(t, "testdata/vikunja.json")), "files/30", "the plan"), []string{
			"1 Mow | ?Over 5 | urgent | due 2026-03-13 | for bo | Garden/blue | Percent done:number=30 | : Short, please | " +
				"Do it **well**\n\n- [x] Fuel\n\n![](attachment:N)",
			"2 Edge | To do 2 | in Mow", "plan.txt has the plan",
		}},
		{"notion", "Not started/todo/1, Next/todo/1", "left out (1)", packFiles(t, "Part-1.zip", string(notion)), []string{
			"1 Mow | Not started 1 | The front: ![plan](attachment:N)", "2 Mow | Next 2 | The back", "plan (1).txt has the plan",
		}},
		{"trello", "Open/todo/0, Done/done/2", "moved to a column for finished work", []byte(`{"lists":[{"id":"a","name":"Open"}],"actions":[
			{"type":"updateCard","date":"2026-03-05T09:00:00Z","data":{"card":{"id":"1"},"old":{"dueComplete":false}}},
			{"type":"createCard","date":"2026-03-01T09:00:00Z","data":{"card":{"id":"1"},"list":{"id":"a"}}}],"cards":[
			{"id":"1","idList":"a","name":"Mow","dueComplete":true,"start":"2026-03-01T23:30:00Z","address":"Two\nlines"},
			{"id":"2","idList":"a","name":"Rake","dueComplete":true,"dateLastActivity":"2026-03-07T09:00:00Z"}]}`), []string{
			"1 Mow | Open 1, ?Done 5 | start 2026-03-02 | ### Fields\n\n- Location: Two  \n  lines", "2 Rake | ?Open 7, ??Done 7",
		}},
	} {
		report, board := importBoard(owner, "time_zone=Europe/Berlin", want.file)
		testkit.Equal(t, "format and columns", []string{report.Format, describeColumns(board)}, []string{want.format, want.columns})
		testkit.Equal(t, want.format, describeCards(app, owner, board.ID), want.cards)
		checkWarnings(t, report.Warnings, want.warning)
	}
	testkit.Equal(t, "Deck's and Vikunja's links", testkit.Value[int](app.SQL, "SELECT count(*) FROM card_links WHERE kind = 'blocked_by'"), 2)
}

func TestOneOfSeveralBoardsIsChosen(t *testing.T) {
	_, owner := start(t)
	file := readFile(t, "testdata/deck.json")
	preview := testkit.Call[transfer.ImportPreview](owner, "POST /imports/preview?source_board=Shed", file)
	testkit.Equal(t, "preview", fmt.Sprint(preview.SourceBoards, preview.SourceBoard, preview.Cards), "[Shed Yard]Shed0")
	owner.Do("POST /imports?source_board=Loft", file).Refused(http.StatusUnprocessableEntity, "unreadable_file")
}

func TestFileLargerThanAnEntryPassesThroughTheDisk(t *testing.T) {
	app, owner := start(t)
	const size = 5 << 20
	file := strings.Replace(string(readFile(t, "testdata/wekan.json")), "dGhlIHBsYW4=", base64.StdEncoding.EncodeToString(make([]byte, size)), 1)
	importBoard(owner, "", []byte(file))
	testkit.Equal(t, "size", testkit.Value[int](app.SQL, "SELECT size FROM attachments"), size)
}

func TestUnreadJSONAndArchivesAreNamed(t *testing.T) {
	_, owner := start(t)
	for cause, file := range map[string][]byte{
		"Asana's JSON":     []byte(`{"data":[{"gid":"1"}]}`),
		"nor from Wekan":   []byte(`{"tickets":[]}`),
		"no board in it":   []byte(`{"boards":[]}`),
		"nests too deep":   []byte(`[{"hex_color":"",` + strings.Repeat(`"lists":[{`, 200)),
		"several others":   packFiles(t, "a.zip", "", "b.zip", ""),
		"not an export of": packFiles(t, "notes.txt", ""),
	} {
		if problem := owner.Do("POST /imports", file).Refused(http.StatusUnprocessableEntity, "unreadable_file"); !strings.Contains(problem.Detail, cause) {
			t.Errorf("refused with %q, want %q in it", problem.Detail, cause)
		}
	}
	for _, name := range []string{"data.json", "Part-1.zip"} {
		var bomb bytes.Buffer
		archive := zip.NewWriter(&bomb)
		_, err := archive.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: 500 << 20})
		testkit.Check(t, err)
		testkit.Check(t, archive.Close())
		owner.Do("POST /imports", bomb.Bytes()).Refused(http.StatusRequestEntityTooLarge, "too_large")
	}
}

func TestPlankaBoardIsFetchedAndImported(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, func(c *server.Config) { c.Outbound.Allow = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")} })
	t.Cleanup(app.SQL.CheckInvariants)
	owner, old, current := app.User("Owner"), fakeplanka.Start(t, 1), fakeplanka.Start(t, 2)
	fetch := func(login transfer.PlankaLogin) (api.Board, []string) {
		report, board := importBoard(owner, "time_zone=Europe/Berlin", owner.Do("POST /imports/planka", login).OK().Body)
		testkit.Equal(t, "format", report.Format, "planka")
		return board, describeCards(app, owner, board.ID)
	}

	board, cards := fetch(transfer.PlankaLogin{Address: current.Address, APIKey: fakeplanka.APIKey})
	testkit.Equal(t, "columns", describeColumns(board), "To do/todo/0, Doing/doing/0, Over/done/1")
	testkit.Equal(t, "version 2", cards, []string{
		"1 Old 9 | To do 1 | archived 9", "2 Old 8 | To do 1 | archived 8", "3 Old 7 | To do 1 | archived 7",
		"4 Rake | To do 1, Doing 3, Over 5 | due 2026-03-13 | for Ann Lee | Garden/green | Bed:text=North, Hours spent:number=1.5 | " +
			"Ann Lee: One, Ann Lee: Two, Bo: Thanks, @Ann Lee | ### Steps\n\n- [x] Find \\*it\\*\n\n### Attachments\n\n" +
			"- [Shop](https://example.com/shop)\n- [lost.txt](https://planka.invalid/attachments/51/download/lost.txt)",
		"plan.txt has the plan",
	})
	login := transfer.PlankaLogin{Address: old.Address, Username: fakeplanka.Username, Password: fakeplanka.Password}
	_, cards = fetch(login)
	testkit.Equal(t, "version 1", cards, []string{
		"1 Rake | To do 1, Doing 3, Done 5 | for Ann Lee | Garden/green | Bo: Thanks | ### Tasks\n\n- [ ] Find it", "plan.txt has the plan",
	})

	refused := func(as *testkit.Client, address, password, cause string) {
		t.Helper()
		bad := transfer.PlankaLogin{Address: address, Username: login.Username, Password: password}
		if detail := as.Do("POST /imports/planka", bad).Refused(http.StatusUnprocessableEntity, "unreadable_file").Detail; !strings.Contains(detail, cause) {
			t.Errorf("refused with %q, want %q in it", detail, cause)
		}
	}
	refused(owner, old.Address, "wrong", "refused the sign-in")
	refused(owner, old.Address+"0", login.Password, "no such board")
	refused(owner, "planka", login.Password, "copy its address")
	refused(app.Sibling().SignIn(owner.Email, testkit.Password), old.Address, login.Password, "not public")
	testkit.Eventually(t, "the sessions are ended", func() bool { return old.Sessions.Load() == 0 })
}
