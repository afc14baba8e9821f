package card_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func putLink(as *testkit.Client, id int64, route string, other int64) testkit.Reply {
	return as.Do(fmt.Sprintf("PUT /cards/%d/%s/%d", id, route, other), nil)
}

func linksOf(as *testkit.Client, id int64) []string {
	return api.Map(testkit.Call[card.CardLinks](as, fmt.Sprintf("GET /cards/%d/links", id), nil).Links, func(link card.CardLink) string {
		if link.Card == nil {
			return link.Kind + " hidden"
		}
		return link.Kind + " " + link.Card.Title
	})
}

func TestLinksReadFromBothEnds(t *testing.T) {
	app, owner, board := testkit.StartFreshWithBoard(t)
	ids := owner.NewCards(board.Todo, "a", "b", "c")
	a, b, c := ids[0], ids[1], ids[2]
	for range 2 {
		testkit.Equal(t, "open blockers", testkit.Decode[api.Card](putLink(owner, a, "blockers", b).OK()).OpenBlockers, 1)
	}
	putLink(owner, b, "blockers", c).OK()
	putLink(owner, a, "related", c).OK()
	putLink(owner, c, "related", a).OK()
	putLink(owner, c, "duplicate-of", a).OK()
	putLink(owner, c, "blockers", a).Refused(http.StatusConflict, "cycle")
	putLink(owner, a, "blockers", a).Refused(http.StatusConflict, "cycle")
	putLink(owner, a, "duplicate-of", c).Refused(http.StatusConflict, "cycle")
	putLink(owner, a, "related", a).Refused(http.StatusUnprocessableEntity, "invalid")
	testkit.Equal(t, "links of a", linksOf(owner, a), []string{"blocked_by b", "duplicated_by c", "related c"})
	testkit.Equal(t, "links of c", linksOf(owner, c), []string{"blocks b", "duplicate_of a", "related a"})
	testkit.Equal(t, "blockers around b", testkit.Call[card.BlockerLinks](owner, fmt.Sprintf("GET /blockers?ids=%d", b), nil).Links,
		[]card.BlockerLink{{CardID: a, BlockerID: b, Blocking: true}, {CardID: b, BlockerID: c, Blocking: true}})

	owner.Do(fmt.Sprintf("DELETE /cards/%d/related/%d", c, a), nil).OK()
	owner.Do(fmt.Sprintf("DELETE /cards/%d/blockers/%d", a, b), nil).OK()
	testkit.Equal(t, "links left", linksOf(owner, a), []string{"duplicated_by c"})
	history := testkit.Call[card.HistoryPage](owner, fmt.Sprintf("GET /cards/%d/history", a), nil).Events
	testkit.Equal(t, "history", api.Map(history, func(e card.HistoryEvent) string { return e.Field }),
		[]string{"open_blockers", "blocked_by", "related", "related", "open_blockers", "blocked_by", "created"})

	app.SQL.Exec(`SELECT link_cards($1, create_card($1, $2, 'many'), 'related', $3) FROM generate_series(2, most_links_of_card())`, owner.ID, board.Todo, a)
	putLink(owner, b, "blockers", a).Refused(http.StatusConflict, "too_many")
	move := fmt.Sprintf("SELECT move_card(%d, %d, %d)", owner.ID, owner.NewCard(board.Todo, "alone").ID, board.Done)
	testkit.Equal(t, "links read to move a card that blocks nothing", app.SQL.RowsRead("SET LOCAL enable_seqscan = off;"+move, "card_links"), 0)
}

func TestTheCountFollowsAHiddenBlocker(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	ann, stranger := owner.Add(board, app.User("Ann"), "editor"), app.User("Secret person")
	hidden := stranger.NewBoard("Secret board")
	stranger.Add(hidden, owner, "viewer")
	blocked, blocker := ann.NewCard(board.Todo, "waiting").ID, stranger.NewCard(hidden.Todo, "Secret blocker")
	putLink(ann, blocked, "blockers", blocker.ID).Refused(http.StatusNotFound, "not_found")
	socket, _ := ann.Watch(board.ID)

	step := func(as *testkit.Client, route string, id int64, body any, want int32) {
		t.Helper()
		as.Do(fmt.Sprintf(route, id), body).OK()
		testkit.Equal(t, "the count, live, after "+route, socket.Next("changed").Cards[0].OpenBlockers, want)
		app.SQL.NotifyWatchers()
		testkit.Equal(t, "the latest news", testkit.Value[string](app.SQL, "SELECT kind FROM inbox_items WHERE user_id = $1 ORDER BY id DESC LIMIT 1", ann.ID),
			[]string{"blockers_cleared", "blockers_open"}[want])
	}
	step(owner, fmt.Sprintf("PUT /cards/%d/blockers/%%d", blocked), blocker.ID, nil, 1)
	stranger.Move(blocker.ID, JSON{"column_id": hidden.Doing}) // which this board does not hear of
	step(stranger, "POST /cards/%d/move", blocker.ID, JSON{"column_id": hidden.Done}, 0)
	step(stranger, "PATCH /columns/%d", hidden.Done, JSON{"kind": "doing"}, 1)
	for what, id := range map[string]int64{"cards": blocker.ID, "columns": hidden.Done, "boards": hidden.ID} {
		step(stranger, "POST /"+what+"/%d/archive", id, nil, 0)
		step(stranger, "POST /"+what+"/%d/restore", id, nil, 1)
	}

	testkit.Equal(t, "links", linksOf(ann, blocked), []string{"blocked_by hidden"})
	seen := testkit.Column[string](app.SQL,
		"SELECT body::text FROM changes, webhook_events(board_id, rev, command, card_id) WHERE board_id = $1", board.ID)
	for _, route := range []string{
		fmt.Sprintf("/cards/%d/links", blocked), fmt.Sprintf("/cards/%d/history", blocked), fmt.Sprintf("/boards/%d/activity", board.ID),
		fmt.Sprintf("/boards/%d/export?format=json", board.ID), fmt.Sprintf("/blockers?ids=%d,%d", blocked, blocker.ID), "/inbox",
	} {
		seen = append(seen, string(ann.Do("GET "+route, nil).OK().Body))
	}
	for _, text := range seen {
		if strings.Contains(text, "Secret") || strings.Contains(text, blocker.Key) || strings.Contains(text, "blocker_id") {
			t.Errorf("the blocker shows in %s", text)
		}
	}

	second := stranger.NewCard(hidden.Done, "Secret too").ID
	putLink(owner, blocked, "blockers", second).OK()
	stranger.Do(fmt.Sprintf("POST /cards/%d/archive", second), nil).OK()
	stranger.Do(fmt.Sprintf("DELETE /cards/%d", second), nil).OK()
	testkit.Equal(t, "the count, with one of two blockers deleted", ann.Card(blocked).OpenBlockers, 1)
	stranger.Do(fmt.Sprintf("POST /boards/%d/archive", hidden.ID), nil).OK()
	stranger.Do(fmt.Sprintf("DELETE /boards/%d", hidden.ID), nil).OK()
	testkit.Eventually(t, "the link goes with its board", func() bool { return len(linksOf(ann, blocked)) == 0 })
	testkit.Equal(t, "the count at the end", ann.Card(blocked).OpenBlockers, 0)
}

// The two links that close each ring have no board in common.
func TestLinksThatRaceMakeNoCycle(t *testing.T) {
	app, owner, first := testkit.StartWithBoard(t)
	boards := []testkit.Board{first, owner.NewBoard("B"), owner.NewBoard("C"), owner.NewBoard("D")}
	openRing := func() []int64 {
		ring := api.Map(boards, func(board testkit.Board) int64 { return owner.NewCard(board.Todo, "card").ID })
		putLink(owner, ring[1], "blockers", ring[2]).OK()
		putLink(owner, ring[3], "blockers", ring[0]).OK()
		return ring
	}

	instances := []*testkit.Client{owner, owner.On(app.Sibling())}
	for round := range 10 {
		ring := openRing()
		statuses := testkit.Concurrently(3, func(i int) int {
			if i == 2 { // and a blocker finishes as it is linked
				return instances[1].Do(fmt.Sprintf("POST /cards/%d/move", ring[1]), JSON{"column_id": boards[1].Done}).Status
			}
			return putLink(instances[i], ring[2*i], "blockers", ring[2*i+1]).Status
		})
		testkit.Equal(t, fmt.Sprint("statuses in round ", round), slices.Sorted(slices.Values(statuses)), []int{200, 200, 409})
	}

	for level, want := range map[pgx.TxIsoLevel]string{pgx.ReadCommitted: "LW011", pgx.RepeatableRead: "40001"} {
		const insert = "INSERT INTO card_links VALUES ($1, 'blocked_by', $2)"
		ring, second := openRing(), make(chan error, 1)
		testkit.Check(t, pgx.BeginFunc(t.Context(), app.SQL.Pool, func(tx pgx.Tx) error {
			_, err := tx.Exec(t.Context(), insert, ring[0], ring[1])
			go func() {
				second <- pgx.BeginTxFunc(t.Context(), app.SQL.Pool, pgx.TxOptions{IsoLevel: level}, func(tx pgx.Tx) error {
					_, err := tx.Exec(t.Context(), insert, ring[2], ring[3])
					return err
				})
			}()
			testkit.Eventually(t, "the second writer waits", func() bool {
				return testkit.Value[bool](app.SQL,
					"SELECT EXISTS (SELECT FROM pg_stat_activity WHERE query = $1 AND datname = current_database() AND wait_event_type = 'Lock')", insert)
			})
			return err
		}))
		refusal, refused := errors.AsType[*pgconn.PgError](<-second)
		testkit.Equal(t, "refused in psql at "+string(level), refused && refusal.Code == want, true)
	}
	app.SQL.CheckInvariants()
}
