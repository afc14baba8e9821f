package server_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
)

// A new write fails here unless it honours a key, or is listed as safe to repeat without one.
func TestEveryWriteHappensOnceUnderAKey(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, fakegithub.Start(t).Configure, testkit.StartMailServer(t, testkit.NoTLS).Configure)
	maker, caller := app.Admin("Bystander"), app.Admin("Caller")

	traces := func() string {
		return fingerprint(app) + testkit.Value[string](app.SQL, "SELECT ' ' || max(id) FROM audit_log")
	}

	w := newWorld(app, maker, caller.ID, owner)
	for _, id := range slices.Sorted(maps.Keys(accessByOperation)) {
		rule := accessByOperation[id]
		if rule.needs == anyone || strings.HasPrefix(rule.request, "GET ") {
			continue
		}
		key := id
		send := func() testkit.Reply {
			return caller.With("Idempotency-Key", key).Do(w.fill(rule.request), []byte(w.fill(rule.body)))
		}
		// A world is slow to make, so a used one will do if the write still succeeds there and,
		// where it is to be repeated, changes a board or the audit log.
		var first testkit.Reply
		untouched := traces()
		if beforeOperation[id] == nil {
			first = send()
		}
		if first.Status/100 != 2 || traces() == untouched && !slices.Contains(keyless, id) {
			w, key = newWorld(app, maker, caller.ID, owner).readyFor(id), id+"Anew"
			first = send().OK()
		}
		stored := testkit.Column[string](app.SQL, "SELECT reply::text FROM idempotency_keys WHERE key = $1", key)
		testkit.Equal(t, "whether "+id+" takes no key", len(stored) == 0, slices.Contains(keyless, id))
		if len(stored) == 0 {
			continue
		}

		before, repeat := fingerprint(app), send()
		testkit.Equal(t, "boards after repeating "+id, fingerprint(app), before)
		switch id {
		case "createToken", "createInvitation":
			created := testkit.Decode[struct {
				ID    int64
				Token string
			}](first)
			testkit.Equal(t, "what to delete", repeat.Refused(http.StatusConflict, "secret_not_repeated").ID, created.ID)
			testkit.Equal(t, "whether the secret is stored", strings.Contains(stored[0], created.Token), false)
		case "importBoardWithProgress": // a repeat has no progress to tell of
			testkit.Equal(t, "the same report", strings.HasSuffix(string(first.Body), string(repeat.OK().Body)), true)
		default:
			testkit.Equal(t, "the status of repeating "+id, repeat.Status, first.Status)
			if len(first.Body) > 0 {
				testkit.Equal(t, "the reply to repeating "+id, testkit.Decode[any](repeat), testkit.Decode[any](first))
			}
		}
	}
}

func TestARepeatOverridesNobody(t *testing.T) {
	app, me, board := testkit.StartWithBoard(t)
	id := me.NewCard(board.Todo, "a").ID
	move := fmt.Sprintf("POST /cards/%d/move", id)
	instances := []*testkit.Instance{app, app.Sibling()}
	send := func(i int) string {
		return string(me.With("Idempotency-Key", "k").On(instances[i%2]).Do(move, JSON{"column_id": board.Doing, "undoable": true}).OK().Body)
	}

	replies := testkit.Concurrently(6, send)
	me.Add(board, app.User("Other"), "editor").Move(id, JSON{"column_id": board.Done})
	testkit.Equal(t, "different replies", len(testkit.Tally(append(replies, send(0)))), 1)
	testkit.Equal(t, "where it is", me.Card(id).ColumnID, board.Done)

	// These two take the same input, and a refusal uses no key up.
	keyed := me.With("Idempotency-Key", "other")
	keyed.Do(fmt.Sprintf("DELETE /cards/%d", id), nil).Refused(http.StatusConflict, "not_archived")
	keyed.Do(fmt.Sprintf("POST /cards/%d/archive", id), nil).OK()
	keyed.Do(fmt.Sprintf("POST /cards/%d/restore", id), nil).Refused(http.StatusUnprocessableEntity, "idempotency_key_reused")
	me.With("Idempotency-Key", strings.Repeat("k", 256)).Do(move, JSON{"column_id": board.Todo}).Refused(http.StatusUnprocessableEntity, "invalid")
}
