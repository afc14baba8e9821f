package openapi_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

type JSON = testkit.JSON

// badProxy drops the first request, and hides the success of the first write behind a 503.
type badProxy struct {
	t    *testing.T
	next http.Handler

	dropped   atomic.Bool
	notBefore atomic.Pointer[time.Time]
	cutSocket atomic.Pointer[context.CancelFunc]
	noSockets atomic.Bool
	restored  atomic.Bool // whether it answers as a server does after a restore
}

func (p *badProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	switch isSocket, since := strings.HasSuffix(r.URL.Path, "/ws"), r.URL.Query().Get("since"); {
	case !p.dropped.Swap(true), isSocket && p.noSockets.Load():
		panic(http.ErrAbortHandler)
	case isSocket:
		p.cutSocket.Store(&cancel)
	case r.Method == http.MethodPost && p.notBefore.Load() == nil:
		p.next.ServeHTTP(httptest.NewRecorder(), r)
		p.notBefore.Store(new(time.Now().Add(time.Second)))
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	case r.Method == http.MethodPost && time.Now().Before(*p.notBefore.Load()):
		p.t.Error("the write was repeated before Retry-After")
	case p.restored.Load() && since != "" && since != "0":
		api.WriteProblem(w, api.NewProblem(http.StatusConflict, "history_changed", "Start again."))
		return
	}
	p.next.ServeHTTP(w, r.WithContext(ctx))
}

// checkExample runs the guide's example, in either language, against a server under a sub-path and behind a badProxy.
func checkExample(t *testing.T, program ...string) {
	app, owner, board := testkit.StartWithBoard(t, func(c *server.Config) { c.PublicURL.Path = "/todo" })
	const cards = 205 // more than the largest page
	app.SQL.Exec("SELECT create_card($1, $2, 'c' || n) FROM generate_series(1, $3) n", owner.ID, board.Todo, cards)
	target, err := url.Parse(strings.TrimSuffix(app.URL, "/todo"))
	testkit.Check(t, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.Transport = &http.Transport{DisableKeepAlives: true}
	proxy := &badProxy{t: t, next: forward}
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)

	ctx, cancel := context.WithTimeout(t.Context(), 4*testkit.Patience)
	defer cancel()
	cmd := asScript(exec.CommandContext(ctx, program[0], append(program[1:], fmt.Sprint(board.ID))...), app, owner)
	var stderr bytes.Buffer
	cmd.Env, cmd.Stderr = append(cmd.Env, "LANEWAY_URL="+front.URL+"/todo/"), &stderr
	for i, variable := range cmd.Env {
		if strings.HasPrefix(variable, "LANEWAY_TOKEN=") {
			cmd.Env[i] += "\n" // as when it is read from a file
		}
	}
	stdout, err := cmd.StdoutPipe()
	testkit.Check(t, err)
	testkit.Check(t, cmd.Start())
	lines := bufio.NewScanner(stdout)
	await := func(want string) (before []string) {
		t.Helper()
		for lines.Scan() {
			if strings.TrimSpace(lines.Text()) == want {
				return before
			}
			before = append(before, lines.Text())
		}
		t.Fatalf("no %q after %q: %v: %s", want, before, cmd.Wait(), &stderr)
		return nil
	}
	do := func(route string, id int64) { owner.Do(fmt.Sprintf(route, id), nil).OK() }

	listed := await("To do has 206, from c1.")
	testkit.Equal(t, "the listing's end", listed[cards-1:], []string{board.Key + "-205 c205", board.Key + "-206 Hello"})
	owner.Move(9, JSON{"column_id": board.Todo, "before_id": 1})
	await("To do has 206, from c9.")

	proxy.noSockets.Store(true)
	(*proxy.cutSocket.Load())()
	owner.Move(9, JSON{"column_id": board.Done})
	owner.Move(2, JSON{"column_id": owner.NewBoard("Other").Todo})
	do("POST /cards/%d/archive", 1)
	proxy.noSockets.Store(false)
	await("To do has 203, from c3. Done has 1, from c9.")

	do("POST /columns/%d/archive", board.Done)
	await("To do has 203, from c3.")
	do("POST /columns/%d/restore", board.Done)
	await("To do has 203, from c3. Done has 1, from c9.")

	proxy.restored.Store(true)
	app.SQL.Exec("DELETE FROM cards WHERE id = 3")
	await("To do has 202, from c4. Done has 1, from c9.")

	app.SQL.Exec("DELETE FROM credentials WHERE id IN (SELECT id FROM api_tokens)")
	if err := cmd.Wait(); err == nil || ctx.Err() != nil || !strings.Contains(stderr.String(), "401 unauthenticated") {
		t.Errorf("without its token, it ended with %v: %s", err, &stderr)
	}
}
