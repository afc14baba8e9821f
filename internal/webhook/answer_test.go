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

// current is the board's only webhook, as its owners see it now.
func (w *world) current() webhook.Webhook {
	return testkit.Call[webhook.WebhookList](w.owner, fmt.Sprintf("GET /boards/%d/webhooks", w.board.ID), nil).Webhooks[0]
}

func (w *world) awaitDueJobs() {
	testkit.Eventually(w.t, "the jobs that are due have run", func() bool {
		return testkit.Value[bool](w.app.SQL, `SELECT NOT EXISTS (
			SELECT FROM river.river_job WHERE kind = 'send_webhook' AND state <> 'completed' AND scheduled_at <= now())`)
	})
}

// refuseOnce answers the first request so, and accepts the rest.
func refuseOnce(status int, retryAfter, text string) http.HandlerFunc {
	var refused atomic.Bool
	return func(reply http.ResponseWriter, _ *http.Request) {
		if !refused.Swap(true) {
			reply.Header().Set("Retry-After", retryAfter)
			http.Error(reply, text, status)
		}
	}
}

func TestAReceiverThatIsGonePausesItsWebhook(t *testing.T) {
	w := start(t)
	r := w.hook(w.board, "receiver.test", refuseOnce(http.StatusGone, "", "channel_is_archived"))
	w.owner.NewCard(w.board.Todo, "before")
	r.next()
	r.attempted(1)
	hook := w.current()
	testkit.Equal(t, "the webhook", []any{hook.Paused, strings.Contains(hook.PauseReason, "410"), hook.Failure},
		[]any{true, true, "The receiver answered 410: “channel_is_archived”."})

	w.owner.NewCard(w.board.Todo, "meanwhile")
	w.awaitDueJobs()
	testkit.Equal(t, "requests while paused", len(r.requests), 0)
	r.edit(JSON{"paused": false}).OK()
	r.expect("resuming", "card.created before by Owner")
	r.attempted(2)
	testkit.Equal(t, "the webhook afterwards", w.current(), r.Webhook)
}

func TestAFormerAddressCannotPauseAWebhook(t *testing.T) {
	w := start(t)
	changed := make(chan struct{})
	r := w.hook(w.board, "old.test", func(reply http.ResponseWriter, _ *http.Request) {
		<-changed
		reply.WriteHeader(http.StatusGone)
	})
	w.receivers.Store("new.test", &receiver{CreatedWebhook: r.CreatedWebhook, w: w, requests: r.requests, answer: accept})
	w.owner.NewCard(w.board.Todo, "a")
	r.next()
	r.edit(JSON{"url": "http://new.test"}).OK()
	close(changed)
	testkit.Eventually(t, "the attempt has ended", func() bool { return r.log("").Deliveries[0].AttemptedAt != nil })
	testkit.Equal(t, "paused", w.current().Paused, false)
}

func TestRetryAfterHoldsBackEveryDelivery(t *testing.T) {
	w := start(t)
	r := w.hook(w.board, "receiver.test", refuseOnce(http.StatusTooManyRequests, "3600", ""))
	w.owner.NewCard(w.board.Todo, "a")
	r.next()
	refused := r.attempted(1)
	testkit.Equal(t, "the wait", refused.NextAttemptAt.Sub(*refused.AttemptedAt), time.Hour)
	testkit.Equal(t, "held until", w.current().HeldUntil, refused.NextAttemptAt)

	w.owner.NewCard(w.board.Todo, "b")
	w.awaitDueJobs()
	testkit.Equal(t, "requests meanwhile", len(r.requests), 0)

	// In one commit, or a sender could find the hold over and only b due.
	w.app.SQL.Exec(`UPDATE webhooks SET held_until = now();
		UPDATE webhook_deliveries SET next_attempt_at = now() - interval '1 hour';` + wakeSenders)
	r.expect("an hour", "card.created a by Owner", "card.created b by Owner")
}

func TestATestIsTriedOnceAndShowsTheRefusal(t *testing.T) {
	w := start(t)
	r := w.hook(w.board, "receiver.test", refuseOnce(http.StatusBadRequest, "", "no\x00such\r\nchannel \xff"+strings.Repeat("x", 9000)))
	r.edit(JSON{"events": []string{"card.deleted"}}).OK()
	route := fmt.Sprintf("POST /webhooks/%d/test", r.ID)

	sent := testkit.Call[webhook.Delivery](w.owner, route, nil)
	r.expect("a test", "webhook.test A test from Laneway by Owner")
	failed := r.attempted(1)
	testkit.Equal(t, "outcome", []any{failed.ID, failed.State, *failed.Error},
		[]any{sent.ID, "failed", "The receiver answered 400: “no such channel \ufffd" + strings.Repeat("x", 282) + "…”."})
	testkit.Equal(t, "the webhook's failure", w.current().Failure, *failed.Error)

	w.owner.Do(route, nil).OK()
	testkit.Equal(t, "the second", r.attempted(1).State, "delivered")
	testkit.Equal(t, "the webhook's failure afterwards", w.current().Failure, "")
}

func TestEveryAttemptHasTheAddressThatTheFirstHad(t *testing.T) {
	w := start(t)
	r := w.hook(w.board, "receiver.test", accept)
	w.owner.NewCard(w.board.Todo, "a")
	first, delivery := r.next(), r.attempted(1)
	w.app.Stop()

	w.owner = w.owner.On(w.app.Sibling(w.wired))
	w.owner.Do(fmt.Sprintf("POST /deliveries/%d/redeliver", delivery.ID), nil).OK()
	testkit.Equal(t, "body", string(r.next().body), string(first.body))
}
