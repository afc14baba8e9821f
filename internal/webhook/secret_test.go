package webhook_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/webhook"
)

func TestTheSecretIsStoredNowhereInTheClear(t *testing.T) {
	w := start(t)
	create := func() string {
		once := w.owner.With("Idempotency-Key", "once")
		return testkit.Call[webhook.CreatedWebhook](once, fmt.Sprintf("POST /boards/%d/webhooks", w.board.ID), JSON{"url": "http://receiver.test"}).Secret
	}
	secret := create()
	testkit.Equal(t, "a repeat's secret", create(), secret)

	stored := testkit.Value[string](w.app.SQL, "SELECT concat(w, k) FROM webhooks w, idempotency_keys k")
	// A sealed copy would stay under the old key.
	sealed := base64.StdEncoding.EncodeToString(testkit.Value[[]byte](w.app.SQL, "SELECT sealed_secret FROM webhooks"))
	for _, spelling := range []string{secret, fmt.Sprintf("%x", secret), sealed, fmt.Sprintf("%x", sealed)} {
		testkit.Equal(t, "the secret shows", strings.Contains(stored, spelling), false)
	}
}

func TestUnderAnotherKeyNothingIsSentAndTheLogSaysWhy(t *testing.T) {
	w := start(t)
	w.restart(firstKey, "")
	r := w.hook(w.board, "receiver.test", accept)
	w.restart(secondKey, "")

	w.owner.NewCard(w.board.Todo, "a")
	testkit.Equal(t, "says why", strings.Contains(*r.attempted(1).Error, "encryption key has changed"), true)
	testkit.Equal(t, "requests", len(r.requests), 0)
}
