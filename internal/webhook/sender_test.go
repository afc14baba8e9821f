package webhook_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/webhook"
)

// skipAhead makes the next attempts due now, and leaves it to the jobs that are waiting to make them.
func (w *world) skipAhead() {
	w.app.SQL.Exec("UPDATE webhook_deliveries SET next_attempt_at = now() WHERE next_attempt_at IS NOT NULL;" + wakeSenders)
}

const wakeSenders = "UPDATE river.river_job SET scheduled_at = now() WHERE kind = 'send_webhook' AND state = 'available'"

func TestAFailureIsRetriedWithBackoffThenGivenUpAndRedelivered(t *testing.T) {
	w := start(t)
	var mended atomic.Bool
	r := w.hook(w.board, "receiver.test", func(reply http.ResponseWriter, _ *http.Request) {
		if !mended.Load() {
			reply.WriteHeader(http.StatusBadGateway)
		}
	})
	w.owner.NewCard(w.board.Todo, "a")
	first := r.next()
	expectSame := func() {
		again := r.next()
		testkit.Equal(t, "id and body", again.id+string(again.body), first.id+string(first.body))
	}

	for attempt, wait := int32(1), 5*time.Second; attempt < 12; attempt, wait = attempt+1, min(4*wait, 6*time.Hour) {
		waiting := r.attempted(attempt)
		if got := waiting.NextAttemptAt.Sub(*waiting.AttemptedAt); waiting.State != "pending" || (got-wait).Abs() > wait/10 {
			t.Fatalf("after attempt %d it is %s for %v, want pending for about %v", attempt, waiting.State, got, wait)
		}
		w.skipAhead()
		expectSame()
	}
	failed := r.attempted(12)
	testkit.Equal(t, "outcome", []any{failed.State, failed.MessageID, *failed.Status, *failed.Error}, []any{"failed", first.id, int32(502), "The receiver answered 502."})

	mended.Store(true)
	w.owner.Do(fmt.Sprintf("POST /deliveries/%d/redeliver", failed.ID), nil).OK()
	expectSame()
	testkit.Equal(t, "state", r.attempted(13).State, "delivered")
}

func TestFailuresAreExplainedWithoutShowingTheNetwork(t *testing.T) {
	w := start(t)
	receivers := map[string]*receiver{
		"The address is not public.":              w.hook(w.board, "private.test", accept),
		"The host's name could not be looked up.": w.hook(w.board, "unknown.test", accept),
		"Redirects are not followed":              w.hook(w.board, "moved.test", http.RedirectHandler("/new", http.StatusFound).ServeHTTP),
		"The connection to the receiver failed.":  w.hook(w.board, "broken.test", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }),
	}
	w.owner.NewCard(w.board.Todo, "a")
	for want, r := range receivers {
		if got := *r.attempted(1).Error; !strings.Contains(got, want) || strings.Contains(got, "10.0.") {
			t.Errorf("%s is explained as %q, want %q", r.URL, got, want)
		}
	}
	testkit.Equal(t, "requests to the private address", len(receivers["The address is not public."].requests), 0)
}

func TestASlowReceiverHoldsUpNobodyElse(t *testing.T) {
	w := start(t)
	w.app.Sibling(w.wired)
	release := make(chan struct{})
	slow := w.hook(w.board, "slow.test", func(http.ResponseWriter, *http.Request) { <-release })
	defer close(release)
	const backlog = 450 // more than the two instances have workers
	w.app.SQL.Exec("SELECT create_card($1, $2, 'old'), wake_webhook($3) FROM generate_series(1, $4)", w.owner.ID, w.board.Todo, slow.ID, backlog)
	slow.next()

	quick := w.hook(w.board, "quick.test", accept)
	w.owner.NewCards(w.board.Todo, "a", "b")
	quick.expect("creating", "card.created a by Owner", "card.created b by Owner")
	testkit.Equal(t, "further requests to the slow receiver", len(slow.requests), 0)
}

func TestAnotherInstanceTakesOverFromOneThatDied(t *testing.T) {
	w := start(t)
	r := w.hook(w.board, "receiver.test", accept)
	w.app.Stop()

	// What a killed instance leaves: a claim that ran out, and no job that is waiting.
	w.app.SQL.Exec("SELECT create_card($1, $2, 'old'), create_card($1, $2, 'a')", w.owner.ID, w.board.Todo)
	w.app.SQL.Exec("SELECT advance_webhook($1)", r.ID)
	w.app.SQL.Exec(fmt.Sprintf(`UPDATE webhook_deliveries SET created_at = now() - interval '15 days', next_attempt_at = NULL WHERE id = 1;
		SELECT claim_delivery(%d, ''); UPDATE webhook_deliveries SET claimed_until = now() WHERE id = 2; DELETE FROM river.river_job`, r.ID))
	w.owner = w.owner.On(w.app.Sibling(w.wired))

	testkit.Equal(t, "id", r.next().id, r.attempted(2).MessageID)
	testkit.Eventually(t, "the old delivery has left the log", func() bool { return len(r.log("").Deliveries) == 1 })
}

func TestAPausedWebhookRecordsNothingAndKeepsWhatWaits(t *testing.T) {
	w := start(t)
	r := w.hook(w.board, "old.test", http.NotFound)
	w.owner.NewCard(w.board.Todo, "before")
	r.next()
	r.attempted(1)

	testkit.Equal(t, "paused", testkit.Decode[webhook.Webhook](r.edit(JSON{"paused": true})).Paused, true)
	w.owner.NewCard(w.board.Todo, "meanwhile")
	w.skipAhead()
	testkit.Eventually(t, "the retry's job has run", func() bool {
		return testkit.Value[bool](w.app.SQL, "SELECT bool_and(state = 'completed') FROM river.river_job WHERE kind = 'send_webhook'")
	})
	testkit.Equal(t, "requests while paused", len(r.requests), 0)

	mended := &receiver{CreatedWebhook: r.CreatedWebhook, w: w, requests: r.requests, answer: accept}
	w.receivers.Store("new.test", mended)
	r.edit(JSON{"paused": false, "url": "http://new.test"}).OK()
	mended.expect("resuming", "card.created before by Owner")
	testkit.Equal(t, "state", mended.attempted(2).State, "delivered")
}
