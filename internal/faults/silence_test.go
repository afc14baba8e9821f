package faults

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/Shopify/toxiproxy/v2/stream"
	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

// A connection that stays open and says nothing raises no error, so each wait needs a limit of its own.
func TestNothingWaitsForeverOnASilentDatabase(t *testing.T) {
	t.Parallel()
	db := startDatabase(t)
	_, err := postgres.Migrate(t.Context(), db.cluster.URL())
	testkit.Check(t, err)

	// They only wait, so they need not take turns as parallel tests would.
	var running sync.WaitGroup
	for name, test := range map[string]func(t *testing.T, p *proxy, url string){
		"request": requestIsRefused, "socket": socketIsClosed, "listener": listenerTriesAgain,
		"notification": deafnessIsNoticed, "setup": setupIsAbandoned, "ping": pingIsAbandoned,
		"write": sentWriteIsGivenUp, "slow": slowStatementIsWaitedFor, "migrator": stalledMigratorIsPassed, "lock": stalledLockHolderIsPassed,
	} {
		running.Go(func() {
			t.Run(name, func(t *testing.T) {
				p := newProxy(t, db.dial)
				test(t, p, db.urlThrough(p, name))
			})
		})
	}
	running.Wait()
}

func requestIsRefused(t *testing.T, p *proxy, url string) {
	user := testkit.StartOn(t, url).User("Caller")
	p.frozen.Lock()
	thaw := sync.OnceFunc(p.frozen.Unlock)
	defer thaw()
	defer time.AfterFunc(patience, thaw).Stop()

	user.Do("GET /boards", nil).Refused(http.StatusServiceUnavailable, "busy")
}

func socketIsClosed(t *testing.T, p *proxy, url string) {
	user := testkit.StartOn(t, url).User("Watcher")
	conn := user.Dial().Conn
	p.frozen.Lock()
	defer p.frozen.Unlock()

	testkit.Check(t, wsjson.Write(t.Context(), conn, JSON{"type": "auth", "token": user.Token}))
	_, _, err := conn.Read(patiently(t))
	testkit.Equal(t, "close code", websocket.CloseStatus(err), websocket.StatusTryAgainLater)
}

func listenerTriesAgain(t *testing.T, p *proxy, url string) {
	app := testkit.StartOn(t, url)
	isReady := func() bool { return app.Anonymous().DoAtRoot("GET /readyz", nil).Status == http.StatusOK }
	testkit.Within(t, patience, "the instance is serving", isReady)
	wire := p.arm(stream.Upstream, `LISTEN "`)
	defer wire.cut()
	p.cutAll()
	testkit.Within(t, patience, "the new listener has stalled", wire.hasTripped)

	testkit.Within(t, patience, "another is listening", isReady)
}

func deafnessIsNoticed(t *testing.T, p *proxy, url string) {
	app := testkit.StartOn(t, url)
	owner := app.User("Owner")
	board := owner.NewBoard("Board")
	socket, _ := owner.Watch(board.ID)
	wire := p.arm(stream.Downstream, testkit.Value[string](app.SQL, "SELECT channel FROM secrets"))
	defer wire.cut()
	owner.NewCard(board.Todo, "unheard of")

	for frame, ctx := (testkit.Frame{}), patiently(t); frame.Type != "reload"; {
		testkit.Check(t, wsjson.Read(ctx, socket.Conn, &frame))
	}
}

func sentWriteIsGivenUp(t *testing.T, p *proxy, url string) {
	owner := testkit.StartOn(t, url).User("Writer")
	board := owner.NewBoard("Board")
	wire := p.arm(stream.Upstream, "never arrives")
	defer wire.cut()
	defer time.AfterFunc(patience, func() { t.Error("the write is still waiting"); p.cutAll() }).Stop()

	owner.Do(fmt.Sprintf("POST /columns/%d/cards", board.Todo), JSON{"title": "never arrives"}).Refused(http.StatusServiceUnavailable, "busy")
	owner.NewCard(board.Todo, "the board is free again")
}

func slowStatementIsWaitedFor(t *testing.T, _ *proxy, url string) {
	conn, err := open(t, url).Connect(t.Context(), "slow")
	testkit.Check(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), "SELECT pg_sleep(18)") // longer than a silence may last unquestioned
	testkit.Check(t, err)
}

func stalledMigratorIsPassed(t *testing.T, p *proxy, url string) {
	testkit.Connect(t, url).Exec("CREATE DATABASE stalled")
	url = strings.Replace(url, "/laneway?", "/stalled?", 1)
	wire := p.arm(stream.Upstream, "CREATE TABLE boards")
	stalled := make(chan error, 1)
	go func() {
		_, err := postgres.Migrate(t.Context(), url)
		stalled <- err
	}()
	testkit.Within(t, patience, "a migrator has stalled in its transaction", wire.hasTripped)
	_, err := postgres.Migrate(patiently(t), url)
	testkit.Check(t, err)
	wire.cut()
	testkit.Equal(t, "the stalled one failed", <-stalled != nil, true)
}

func stalledLockHolderIsPassed(t *testing.T, _ *proxy, url string) {
	testkit.Connect(t, url).Exec("CREATE DATABASE held")
	url = strings.Replace(url, "/laneway?", "/held?", 1)
	holder, err := postgres.DialToMigrate(t.Context(), url, slog.Default())
	testkit.Check(t, err)
	defer holder.Close(t.Context())
	_, err = postgres.Migrate(patiently(t), url)
	testkit.Check(t, err)
}

func setupIsAbandoned(t *testing.T, p *proxy, url string) {
	wire := p.arm(stream.Upstream, "SET jit")
	db := open(t, url)
	defer wire.cut()
	testkit.Within(t, patience, "a new connection has stalled", wire.hasTripped)

	testkit.Within(t, patience, "it has given up its place in its pool", func() bool {
		pools := db.Stats().Pools
		return pools["general"].ConstructingConns()+pools["writes"].ConstructingConns()+pools["jobs"].ConstructingConns() == 0
	})
}

func pingIsAbandoned(t *testing.T, p *proxy, url string) {
	db, sql := open(t, url), testkit.Connect(t, url)
	testkit.Within(t, patience, "a query gets past a stalled ping", func() bool {
		testkit.Within(t, patience, "the connections have been idle for so long that the pool pings them", func() bool {
			return testkit.Value[bool](sql, `SELECT coalesce(max(state_change) < now() - interval '1 second', false)
				FROM pg_stat_activity WHERE application_name = 'ping' AND pid <> pg_backend_pid()`)
		})
		wire := p.arm(stream.Upstream, "-- ping")
		defer wire.cut()
		_, err := db.SecretsGet(patiently(t))
		return wire.hasTripped() && err == nil
	})
}

func open(t *testing.T, url string) *postgres.DB {
	db, err := postgres.Open(t.Context(), url)
	testkit.Check(t, err)
	t.Cleanup(db.Close)
	return db
}

func patiently(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}
