package transfer_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/attachment"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/transfer"
)

type entries map[string]string

func unzip(t *testing.T, file []byte) entries {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	testkit.Check(t, err)
	all := entries{}
	for _, entry := range archive.File {
		reader, err := entry.Open()
		testkit.Check(t, err)
		content, err := io.ReadAll(reader)
		testkit.Check(t, err)
		all[entry.Name] = string(content)
	}
	return all
}

// zip also takes entries that are only headers.
func (e entries) zip(t *testing.T, claimed ...zip.FileHeader) []byte {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(e)) {
		size := uint64(len(e[name]))
		entry, err := archive.CreateRaw(&zip.FileHeader{Name: name, CRC32: crc32.ChecksumIEEE([]byte(e[name])), CompressedSize64: size, UncompressedSize64: size})
		testkit.Check(t, err)
		_, err = io.WriteString(entry, e[name])
		testkit.Check(t, err)
	}
	for _, header := range claimed {
		_, err := archive.CreateRaw(&header)
		testkit.Check(t, err)
	}
	testkit.Check(t, archive.Close())
	return file.Bytes()
}

func (e entries) with(changed entries) entries {
	all := maps.Clone(e)
	maps.Copy(all, changed)
	return all
}

func (e entries) editBoard(t *testing.T, pairs ...string) entries {
	t.Helper()
	edited := strings.NewReplacer(pairs...).Replace(e["board.json"])
	testkit.Equal(t, "the edit changes the board", edited != e["board.json"], true)
	return e.with(entries{"board.json": edited})
}

// boardWithFiles has one wherever a file can be, and texts that link to each.
func boardWithFiles(app *testkit.Instance, owner *testkit.Client) testkit.Board {
	elsewhere := owner.Attach(owner.NewCard(owner.NewBoard("Other").Todo, "Other").ID, "elsewhere.txt", []byte("not this board's"))
	board := owner.NewBoard("Files")
	editor := owner.Add(board, app.User("Editor"), "editor")
	cards := owner.NewCards(board.Todo, "Shown", "Taken")
	image := func(a attachment.Attachment) string { return fmt.Sprintf("![%s](attachment:%d)", a.Name, a.ID) }
	upload := func(as *testkit.Client, width int, route string, id int64) attachment.Attachment {
		return testkit.Call[attachment.Attachment](as, fmt.Sprintf(route, id), testkit.PNG(owner.T, width, 1))
	}

	for i, card := range cards {
		cover := upload(owner, 10+i, "POST /cards/%d/attachments?name=cover.png", card)
		owner.Do(fmt.Sprintf("PUT /cards/%d/cover", card), JSON{"attachment_id": cover.ID}).OK()
		owner.Edit(card, JSON{"description": image(cover), "version": 1})
		posted := upload(editor, 20+i, "POST /cards/%d/attachments?name=posted.png&for_comment=true", card)
		editor.Do(fmt.Sprintf("POST /cards/%d/comments", card), JSON{"body": "Look: " + image(posted)}).OK()
	}
	plan := editor.Attach(cards[0], "Été: plan?.txt", bytes.Repeat([]byte("plan "), 100_000))
	removed := owner.Attach(cards[0], "removed.txt", []byte("removed"))
	owner.Do(fmt.Sprintf("DELETE /attachments/%d", removed.ID), nil).OK()
	upload(owner, 30, "POST /cards/%d/attachments?name=draft.png&for_comment=true", cards[0])
	editor.Edit(cards[0], JSON{"version": 2, "description": fmt.Sprintf("[plan](<attachment:%d>) %s %s See attachment:1.", plan.ID, image(removed), image(elsewhere))})

	note := testkit.Call[struct{ ID int64 }](owner, fmt.Sprintf("POST /boards/%d/notes", board.ID), JSON{"title": "Note"}).ID
	owner.Do(fmt.Sprintf("PUT /notes/%d", note), JSON{"version": 1, "body": image(upload(owner, 40, "POST /notes/%d/attachments?name=note.png", note))}).OK()
	editor.Move(cards[1], JSON{"column_id": editor.NewBoard("Own").Todo})
	return board
}

// What a board's texts and covers show, read without the exporter.
const shownFiles = `
	SELECT format('%s: %s %s %sx%s %s', place, a.name, a.media_type, a.width, a.height, md5(f.sha256))
	FROM (
		SELECT 'description', unnest(linked_attachments(split_part(description, 'See', 1))) FROM cards WHERE board_id = $1
		UNION ALL SELECT 'cover', cover_id FROM cards WHERE board_id = $1
		UNION ALL SELECT 'comment', a.id FROM comments m JOIN attachments a ON a.comment_id = m.id AND a.id = ANY (linked_attachments(body))
		UNION ALL SELECT 'note', unnest(linked_attachments(body)) FROM notes WHERE board_id = $1
		UNION ALL SELECT 'revision', unnest(linked_attachments(body)) FROM revisions r JOIN cards c ON c.id = card_id WHERE board_id = $1
		UNION ALL SELECT 'taken', unnest(linked_attachments(description)) FROM taken_cards WHERE board_id = $1
		UNION ALL SELECT 'taken comment', unnest(linked_attachments(body)) FROM taken_comments WHERE board_id = $1
	) shown (place, id) JOIN attachments a ON a.id = shown.id AND a.board_id = $1 AND a.removed_at IS NULL JOIN files f ON f.id = a.file_id ORDER BY 1`

func TestArchives(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, func(c *server.Config) { c.Attachments = attachment.Limits{MaxUpload: 1 << 20, BoardQuota: 2 << 20} })
	t.Cleanup(app.SQL.CheckInvariants)
	owner := app.User("Owner")
	board := boardWithFiles(app, owner)
	exported := exportBoard(owner, board.ID, "zip")
	original, shown := unzip(t, exported), testkit.Column[string](app.SQL, shownFiles, board.ID)
	const plan = "files/3/Été_ plan_.txt"
	stored := func() []int { return []int{boardCount(app), testkit.Value[int](app.SQL, "SELECT count(*) FROM files")} }

	t.Run("a board comes back with its files", func(t *testing.T) {
		testkit.Equal(t, "entries", slices.Sorted(maps.Keys(original)), []string{
			"board.json", "files/1/cover.png", "files/2/posted.png", plan, "files/4/note.png", "files/5/cover.png", "files/6/posted.png",
		})
		testkit.Equal(t, "places that show a file", len(shown), 7)
		testkit.Equal(t, "links to files that are not there, and prose",
			strings.Contains(original["board.json"], "![removed.txt](attachment:0) ![elsewhere.txt](attachment:0) See attachment:1."), true)

		importer := owner.In(t).With("Content-Type", "application/zip").With("Idempotency-Key", "once")
		before := stored()
		testkit.Equal(t, "files in the preview", testkit.Call[transfer.ImportPreview](importer, "POST /imports/preview", exported).Files, 6)
		report, again := importBoard(importer, "", exported)
		repeated, _ := importBoard(importer, "", exported)
		testkit.Equal(t, "a repeat", repeated, report)
		testkit.Equal(t, "boards and files", stored(), []int{before[0] + 1, before[1] + 6})
		testkit.Equal(t, "what it shows", testkit.Column[string](app.SQL, shownFiles, again.ID), shown)
		original["board.json"] = strings.Replace(original["board.json"], `"key":"FIL"`, `"key":"FIL2"`, 1)
		testkit.Equal(t, "exported again", unzip(t, exportBoard(owner, again.ID, "zip")), original)

		taken := testkit.Value[int64](app.SQL, "SELECT card_id FROM taken_cards WHERE board_id = $1", again.ID)
		restored := testkit.Call[api.CardDetail](owner.In(t), fmt.Sprintf("POST /boards/%d/taken-cards/%d/restore", again.ID, taken), nil)
		testkit.Equal(t, "files of the restored card", restored.AttachmentCount, 2)
		viewer := owner.Add(board, app.User("Viewer"), "viewer")
		testkit.Equal(t, "entries for a viewer, who gets no taken card", len(unzip(t, exportBoard(viewer, board.ID, "zip"))), 5)
	})

	t.Run("packed again, with strange names beside it", func(t *testing.T) {
		repacked := entries{"../../escape.txt": "x", "/etc/escape": "x", "__MACOSX/Files/files/1/._cover.png": "x", `Files\files\1\.DS_Store`: "x"}
		for name, content := range original {
			repacked[`Files\`+strings.NewReplacer("/", `\`, "Été", "../../\x90t\x82").Replace(name)] = content
		}
		_, again := importBoard(owner.In(t), "", repacked.zip(t))
		testkit.Equal(t, "what it shows", testkit.Column[string](app.SQL, shownFiles, again.ID), shown)
	})

	t.Run("a file is what its bytes say", func(t *testing.T) {
		page := fmt.Sprintf("%-*s", len(original["files/1/cover.png"]), "<html><script>")
		edited := original.editBoard(t, `"name":"cover.png"`, `"name":"../../cover.png"`).with(entries{"files/1/cover.png": page})
		_, again := importBoard(owner.In(t), "", edited.zip(t))
		testkit.Equal(t, "the first file", testkit.Value[string](app.SQL,
			"SELECT (name, media_type, width, is_cover)::text FROM attachments WHERE board_id = $1 ORDER BY id LIMIT 1", again.ID), "(cover.png,text/html,,f)")
	})

	t.Run("files that do not come are told of, and links to them lead nowhere", func(t *testing.T) {
		report, again := importBoard(owner.In(t), "", original.with(entries{plan: "another size"}).zip(t))
		checkWarnings(t, report.Warnings, "the archive lacks, or has at another size, were left out. (1 file: “Été: plan?.txt”)")
		testkit.Equal(t, "what it shows", len(testkit.Column[string](app.SQL, shownFiles, again.ID)), len(shown)-1)

		report, again = importBoard(owner.In(t), "", exportBoard(owner, board.ID, "json"))
		checkWarnings(t, report.Warnings, "since JSON only lists them")
		testkit.Equal(t, "the note", testkit.Value[string](app.SQL, "SELECT body FROM notes WHERE board_id = $1", again.ID), "![note.png](attachment:0)")
	})

	t.Run("refusals leave nothing", func(t *testing.T) {
		sized := func(size int) entries {
			return original.editBoard(t, `"size":500000`, fmt.Sprint(`"size":`, size)).with(entries{plan: strings.Repeat("x", size)})
		}
		thrice := sized(1<<20).editBoard(t, `"attachments":[`, `"attachments":[`+strings.Repeat(`{"card":1,"name":"a","size":1048576,"created_at":"2026-01-01T00:00:00Z"},`, 3))
		thrice["files/1/a"], thrice["files/2/a"], thrice["files/3/a"] = thrice[plan], thrice[plan], thrice[plan]
		longNames := make([]zip.FileHeader, 450)
		for i := range longNames {
			longNames[i].Name = strings.Repeat("x", 60_000)
		}

		before := stored()
		for name, refused := range map[string]struct {
			file       []byte
			code, says string
		}{
			"a bomb":           {original.zip(t, zip.FileHeader{Name: "files/9/bomb", UncompressedSize64: 2 << 30}), "too_large", "grow by 1 GiB"},
			"a huge board":     {entries{}.zip(t, zip.FileHeader{Name: "board.json", UncompressedSize64: 201 << 20}), "too_large", "200 MB of JSON"},
			"a huge directory": {original.zip(t, longNames...), "too_large", "100,000 files"},
			"a large file":     {sized(1<<20 + 1).zip(t), "too_large", "larger than 1.0 MiB"},
			"past the quota":   {thrice.zip(t), "quota_exceeded", "room for 2.0 MiB"},
			"a changed byte":   {bytes.Replace(exported, []byte("plan plan"), []byte("plan PLAN"), 1), "unreadable_file", "damaged"},
			"cut short":        {exported[:len(exported)/2], "unreadable_file", "cut short"},
			"a workbook":       {entries{"xl/workbook.xml": "<workbook/>"}.zip(t), "unreadable_file", "The workbook is damaged"},
			"two covers":       {original.editBoard(t, `"in_comment":true`, `"cover":true`).zip(t), "unreadable_file", "its card has one"},
			"no such card":     {original.editBoard(t, `{"note":1,"name"`, `{"card":9,"name"`).zip(t), "unreadable_file", "entry 4 of “attachments”"},
		} {
			status := map[bool]int{true: http.StatusUnprocessableEntity, false: http.StatusRequestEntityTooLarge}[refused.code == "unreadable_file"]
			if problem := owner.In(t).Do("POST /imports", refused.file).Refused(status, refused.code); !strings.Contains(problem.Detail, refused.says) {
				t.Errorf("%s: told %q, want %q", name, problem.Detail, refused.says)
			}
		}
		testkit.Equal(t, "boards and files", stored(), before)
	})

	t.Run("an export says so if its files are out of reach", func(t *testing.T) {
		app.SQL.Exec("UPDATE files SET object_key = gen_random_uuid()")
		owner.In(t).Do(fmt.Sprintf("GET /boards/%d/export?format=zip", board.ID), nil).Refused(http.StatusServiceUnavailable, "storage_unavailable")
	})
}
