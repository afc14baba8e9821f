package attachment_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/attachment"
	"example.com/laneway/internal/testkit"
)

// beginUpload writes a request by hand, since Go's client will not misstate a length or leave a body unsent.
func beginUpload(t *testing.T, app *testkit.Instance, c *testkit.Client, cardID int64, header, body string) *net.TCPConn {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(app.URL, "http://"))
	testkit.Check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	testkit.Check(t, conn.SetDeadline(time.Now().Add(testkit.Patience)))
	_, err = fmt.Fprintf(conn, "POST /api/v1/cards/%d/attachments?name=a HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n%s", cardID, c.Token, header, body)
	testkit.Check(t, err)
	return conn.(*net.TCPConn)
}

// outcome is the reply's status, and its code if it is a problem.
func outcome(t *testing.T, conn net.Conn) string {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	testkit.Check(t, err)
	defer response.Body.Close()
	var problem api.Problem
	testkit.Check(t, json.NewDecoder(response.Body).Decode(&problem))
	return strings.TrimSpace(fmt.Sprint(response.StatusCode, " ", problem.Code))
}

const chunked = "Transfer-Encoding: chunked"

func chunk(size int) string { return fmt.Sprintf("%x\r\n%s\r\n", size, strings.Repeat("x", size)) }

func TestRefusedUploadsLeaveNothing(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t, limits(1000, 1500))
	id, full := owner.NewCard(board.Todo, "Card").ID, owner.NewCard(owner.NewBoard("Nearly full").Todo, "Card").ID
	owner.Attach(full, "largest", make([]byte, 1000))
	instance := testkit.Call[account.Instance](owner, "GET /instance", nil)
	testkit.Equal(t, "the limits that the app is told", []int64{instance.MaxUpload, instance.BoardQuota}, []int64{1000, 1500})

	// A first reply of 100 would mean that the server wanted the body.
	const waiting = "\r\nExpect: 100-continue"
	for name, c := range map[string]struct {
		client             *testkit.Client
		card               int64
		header, body, want string
	}{
		"declared too large":        {owner, id, "Content-Length: 1001" + waiting, "", "413 too_large"},
		"declared past the quota":   {owner, full, "Content-Length: 501" + waiting, "", "413 quota_exceeded"},
		"by a stranger":             {app.User("Stranger"), id, "Content-Length: 1" + waiting, "", "404 not_found"},
		"too large, with no length": {owner, id, chunked, chunk(1001) + chunk(0), "413 too_large"},
		"past the quota, likewise":  {owner, full, chunked, chunk(501) + chunk(0), "413 quota_exceeded"},
		"with a false length":       {owner, id, "Content-Length: 5\r\n" + chunked, chunk(1001) + chunk(0), "413 too_large"},
		"empty":                     {owner, id, "Content-Length: 0", "", "422 invalid"},
	} {
		testkit.Equal(t, name, outcome(t, beginUpload(t, app, c.client, c.card, c.header, c.body)), c.want)
	}
	do(owner, testkit.HugePNG(t, 30_000), "POST /cards/%d/attachments?name=huge.png", id).Refused(http.StatusUnprocessableEntity, "image_too_large")
	do(owner, []byte("x"), "POST /cards/%d/attachments", id).Refused(http.StatusUnprocessableEntity, "invalid")

	broken := beginUpload(t, app, owner, id, "Content-Length: 100", "half")
	testkit.Eventually(t, "the upload has begun", func() bool { return storedFiles(app) == 2 })
	testkit.Check(t, broken.Close())
	testkit.Eventually(t, "the broken upload is gone", func() bool { return storedFiles(app) == 1 })

	editor := owner.Add(board, app.User("Editor"), "editor")
	slow := beginUpload(t, app, editor, id, "Content-Length: 8", "half")
	testkit.Eventually(t, "the upload has begun", func() bool { return storedFiles(app) == 2 })
	do(owner, nil, "DELETE /boards/%d/members/%d", board.ID, editor.ID).OK()
	fmt.Fprint(slow, "half")
	testkit.Equal(t, "by someone removed meanwhile", outcome(t, slow), "404 not_found")
	testkit.Equal(t, "stored files", storedFiles(app), 1)

	testkit.Equal(t, "more than was declared", outcome(t, beginUpload(t, app, owner, id, "Content-Length: 5", strings.Repeat("x", 2000))), "201")
	testkit.Equal(t, "what is kept of it", used(owner, board), 5)

	for sent, want := range map[string]string{
		"../../etc/passwd": "passwd", `C:\Users\me\a.txt`: "a.txt", "..": "file", "a/": "file", "a\r\nb\x00.txt": "ab.txt", "a\u202efdp.exe": "afdp.exe",
		"a/ Été 東京 👩‍💻.txt\u00a0": "Été 東京 👩‍💻.txt", strings.Repeat("é", 300) + ".txt": strings.Repeat("é", 251) + ".txt",
	} {
		testkit.Equal(t, "the name", owner.Attach(id, sent, []byte("x")).Name, want)
	}

	app.SQL.Exec(`INSERT INTO attachments (board_id, card_id, file_id, name, media_type, size)
		SELECT $1, $2, (SELECT min(id) FROM files), 'a', 'text/plain', 1 FROM generate_series(1, 491)`, board.ID, id)
	do(owner, []byte("x"), "POST /cards/%d/attachments?name=a", id).Refused(http.StatusConflict, "too_many")
}

func TestTheQuotaHolds(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t, limits(1000, 1000))
	id := owner.NewCard(board.Todo, "Card").ID

	// All of them pass the first check, since none ends until all have begun.
	uploads := make([]*net.TCPConn, 6)
	for i := range uploads {
		uploads[i] = beginUpload(t, app, owner, id, "Content-Length: 300", "x")
	}
	testkit.Eventually(t, "all have begun", func() bool { return storedFiles(app) == len(uploads) })
	outcomes := testkit.Concurrently(len(uploads), func(i int) string {
		fmt.Fprint(uploads[i], strings.Repeat("x", 299))
		return outcome(t, uploads[i])
	})
	testkit.Equal(t, "uploads at once", testkit.Tally(outcomes), map[string]int{"201": 3, "413 quota_exceeded": 3})
	testkit.Equal(t, "stored files", storedFiles(app), 3)

	keyed, last := owner.With("Idempotency-Key", "last"), bytes.Repeat([]byte("y"), 100)
	filling := keyed.Attach(id, "last", last)
	testkit.Equal(t, "a repeat of the upload that filled the board", keyed.Attach(id, "last", last), filling)
	do(keyed, []byte("other"), "POST /cards/%d/attachments?name=last", id).Refused(http.StatusUnprocessableEntity, "idempotency_key_reused")
	testkit.Equal(t, "bytes and stored files", []int64{used(owner, board), int64(storedFiles(app))}, []int64{1000, 4})

	other := owner.NewBoard("Other")
	arriving := owner.NewCard(other.Todo, "Arriving").ID
	owner.Attach(arriving, "a", make([]byte, 250))
	do(owner, JSON{"column_id": board.Todo}, "POST /cards/%d/move", arriving).Refused(http.StatusRequestEntityTooLarge, "quota_exceeded")
	testkit.Equal(t, "the refused card's board", owner.Card(arriving).BoardID, other.ID)

	// Removing makes room at once. The oldest removed files give way when their room is needed.
	older := filesOf(owner, id)[0]
	for _, removed := range []attachment.Attachment{older, filling} {
		do(owner, nil, "DELETE /attachments/%d", removed.ID).OK()
	}
	owner.Move(arriving, JSON{"column_id": board.Todo})
	do(owner, nil, "POST /attachments/%d/restore", older.ID).Refused(http.StatusNotFound, "not_found")
	do(owner, nil, "POST /attachments/%d/restore", filling.ID).OK()

	app.SQL.Exec("UPDATE file_limits SET board_quota = 10")
	do(owner, nil, "DELETE /attachments/%d", filling.ID).OK()
	do(owner, nil, "POST /attachments/%d/restore", filling.ID).Refused(http.StatusRequestEntityTooLarge, "quota_exceeded")
	owner.Move(id, JSON{"column_id": board.Done})
}
