package transfer_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/transfer"
)

// An upload has sent its headers, and none of its body.
type upload struct {
	*net.TCPConn

	t       *testing.T
	replies *bufio.Reader
}

func beginUpload(t *testing.T, app *testkit.Instance, owner *testkit.Client, size int) upload {
	t.Helper()
	host := strings.TrimPrefix(app.URL, "http://")
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", host)
	testkit.Check(t, err)
	t.Cleanup(func() { conn.Close() })
	testkit.Check(t, conn.SetDeadline(time.Now().Add(testkit.Patience)))
	_, err = fmt.Fprintf(conn, "POST /api/v1/imports HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n"+
		"Content-Length: %d\r\nExpect: 100-continue\r\n\r\n", host, owner.Token, size)
	testkit.Check(t, err)
	return upload{conn.(*net.TCPConn), t, bufio.NewReader(conn)}
}

func (u upload) nextStatus() int {
	u.t.Helper()
	reply, err := http.ReadResponse(u.replies, nil)
	testkit.Check(u.t, err)
	defer reply.Body.Close()
	return reply.StatusCode
}

func TestOversizedFileIsRefusedUnread(t *testing.T) {
	app, owner := start(t)
	testkit.Equal(t, "status", beginUpload(t, app, owner, 200<<20+1).nextStatus(), http.StatusRequestEntityTooLarge)
}

func TestSlowUploadsHoldUpNoOtherImport(t *testing.T) {
	app, owner := start(t)
	for _, size := range []int{100, 100, 50 << 20} {
		slow := beginUpload(t, app, owner, size)
		testkit.Equal(t, "the server is reading", slow.nextStatus(), http.StatusContinue)
		testkit.Equal(t, "status", owner.Do("POST /imports", fixture(t)).Status, http.StatusCreated)
		defer func() {
			testkit.Check(t, slow.CloseWrite())
			testkit.Equal(t, "an upload that broke off", slow.nextStatus(), http.StatusBadRequest)
		}()
	}
}

func TestHangingUpHalfwayLeavesNothing(t *testing.T) {
	app, owner := start(t)
	const waiting = `SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND relation = 'comments'::regclass
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))`
	blocker, err := pgx.Connect(t.Context(), app.DatabaseURL)
	testkit.Check(t, err)
	defer blocker.Close(t.Context())
	_, err = blocker.Exec(t.Context(), "BEGIN; LOCK comments") // which are written after the cards
	testkit.Check(t, err)
	file := fixture(t)
	sender := beginUpload(t, app, owner, len(file))
	_, err = sender.Write(file)
	testkit.Check(t, err)
	testkit.Eventually(t, "the import is halfway", func() bool { return testkit.Value[bool](app.SQL, waiting) })

	testkit.Check(t, sender.Close())
	testkit.Eventually(t, "the import has given up", func() bool { return !testkit.Value[bool](app.SQL, waiting) })
	_, err = blocker.Exec(t.Context(), "COMMIT; BEGIN; LOCK boards; COMMIT") // waits for its transaction to end
	testkit.Check(t, err)
	testkit.Equal(t, "boards", boardCount(app), 0)
}

// endless repeats its text, of a length that is not known beforehand.
type endless struct {
	text string
	sent int
}

func (e *endless) Read(buffer []byte) (int, error) {
	n := copy(buffer, e.text[e.sent%len(e.text):])
	e.sent += n
	return n, nil
}

func TestChunkedUploadIsRefusedAtTheLimit(t *testing.T) {
	app, owner := start(t)
	const limit = 200 << 20
	// Trello's reader passes over keys that it does not know, so only the size can stop it.
	body := io.MultiReader(strings.NewReader("{"), io.LimitReader(&endless{text: `"other":"` + strings.Repeat("x", 1<<20) + `",`}, limit))
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, app.URL+"/api/v1/imports", body)
	testkit.Check(t, err)
	request.Header.Set("Authorization", "Bearer "+owner.Token)
	request.Close = true
	reply, err := http.DefaultClient.Do(request)
	testkit.Check(t, err)
	defer reply.Body.Close()
	testkit.Equal(t, "status and boards", []int{reply.StatusCode, boardCount(app)}, []int{http.StatusRequestEntityTooLarge, 0})
}

func TestATableIsRefusedWhereItPassesALimit(t *testing.T) {
	app, owner := start(t)
	db, err := postgres.OpenLazily(t.Context(), app.DatabaseURL)
	testkit.Check(t, err)
	defer db.Close()
	for row, why := range map[string]string{"Card,Open\r\n": "more than 250000 rows", "x": "larger than 4 MB", ",": "cells"} {
		rows := &endless{text: strings.Repeat(row, 1000)}
		_, err := transfer.Importer{DB: db}.Preview(t.Context(), owner.ID, io.MultiReader(strings.NewReader("Title,Status\n"), rows), transfer.Options{})
		if err == nil || !strings.Contains(err.Error(), why) || rows.sent > 5<<20 {
			t.Errorf("%q: after %d bytes, got %v", row, rows.sent, err)
		}
	}
}
