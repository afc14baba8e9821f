package faults

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

const (
	instanceCount = 3
	writerCount   = 6
	wipLimit      = 2
	// patience covers a recovery of PostgreSQL on a crowded machine.
	patience = 2 * time.Minute
)

type JSON = testkit.JSON

// A run is the system under test, its clients, and all that they were told.
type run struct {
	t          *testing.T
	seed       uint64
	random     *rand.Rand // for the test's own goroutine
	rounds     int
	began      time.Time
	background sync.WaitGroup
	waiting    atomic.Bool // for a fault to pass

	db        *database
	instances []*instance
	http      *http.Client

	owner, viewer client
	writers       []client
	screens       []*screen

	busy      []testkit.Board // where the writers work
	quiet     testkit.Board   // only faults write here, so no later frame makes up for a lost one
	bulky     testkit.Board   // its frames are large
	unwatched testkit.Board

	names    atomic.Int64
	journal  journal
	creates  ledger
	cards    history[cardState]
	canvases history[canvasState]
}

func start(t *testing.T, seed uint64) *run {
	r := &run{
		t: t, seed: seed, random: rand.New(rand.NewPCG(seed, 0)), began: time.Now(), db: startDatabase(t),
		http: &http.Client{Transport: &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 16}},
	}
	r.furnish()
	program, err := build()
	testkit.Check(t, err)
	for n := range instanceCount {
		r.instances = append(r.instances, r.newInstance(program, fmt.Sprint("instance-", n+1)))
	}
	t.Cleanup(r.background.Wait)

	for _, on := range r.instances {
		for _, board := range append([]testkit.Board{r.quiet}, r.busy...) {
			r.openScreen(on, board)
		}
	}
	return r
}

// furnish makes the accounts and boards, through an instance that is gone before the faults begin.
func (r *run) furnish() {
	app := testkit.StartOn(r.t, r.db.cluster.URL(), func(c *server.Config) { c.AccessTokenTTL = *soak + time.Hour })
	defer app.Stop()
	owner := app.User("Owner")
	for _, rule := range []string{"shares", "count", "estimate"} {
		board := owner.NewBoard("Rolled up by " + rule)
		owner.Do(fmt.Sprintf("PATCH /boards/%d", board.ID), JSON{"rollup": rule}).OK()
		owner.Do(fmt.Sprintf("PATCH /columns/%d", board.Doing), JSON{"wip_limit": wipLimit, "wip_mode": "hard", "progress": 40}).OK()
		r.busy = append(r.busy, board)
	}
	r.quiet, r.bulky, r.unwatched = owner.NewBoard("Quiet"), owner.NewBoard("Bulky"), owner.NewBoard("Unwatched")
	app.SQL.Exec("SELECT create_card($1, $2, $3) FROM generate_series(1, 100)", owner.ID, r.bulky.Todo, strings.Repeat("語", 1000))

	join := func(name, role string, seat int) client {
		user := app.User(name)
		for _, board := range append([]testkit.Board{r.quiet, r.bulky}, r.busy...) {
			owner.Add(board, user, role)
		}
		return client{run: r, id: user.ID, token: user.Token, seat: seat}
	}
	r.owner, r.viewer = client{run: r, id: owner.ID, token: owner.Token}, join("Viewer", "viewer", 0)
	for seat := range writerCount {
		r.writers = append(r.writers, join(fmt.Sprint("Editor ", seat+1), "editor", seat))
	}
}

// newName returns a word that is no part of any other, so it can be found in a table or on the wire.
func (r *run) newName() string { return fmt.Sprintf("name%dx", r.names.Add(1)) }

func (r *run) now() time.Duration { return time.Since(r.began) }

// await is for the test's own goroutine.
func (r *run) await(what string, reached func() bool) {
	r.t.Helper()
	testkit.Within(r.t, patience, what, reached)
}

// pause reports false once the test is over.
func (r *run) pause(d time.Duration) bool {
	select {
	case <-r.t.Context().Done():
		return false
	case <-time.After(d):
		return true
	}
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }
