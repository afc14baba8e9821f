package webhook_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/vault"
	"example.com/laneway/internal/webhook"
)

const (
	chatPassword = "0123456789abcdefghijWXYZ"
	chatAddress  = "http://chat.test/hooks/" + chatPassword
	shortAddress = "http://chat.test/…WXYZ"
)

func (w *world) storesPassword() bool {
	stored := testkit.Value[string](w.app.SQL, `SELECT concat(
		(SELECT array_agg(w) FROM webhooks w), (SELECT array_agg(d) FROM webhook_deliveries d),
		(SELECT array_agg(k) FROM idempotency_keys k), (SELECT array_agg(a) FROM audit_log a))`)
	return strings.Contains(stored, chatPassword) || strings.Contains(stored, fmt.Sprintf("%x", chatPassword))
}

func (w *world) listedAddress() string {
	return testkit.Call[webhook.WebhookList](w.owner, fmt.Sprintf("GET /boards/%d/webhooks", w.board.ID), nil).Webhooks[0].URL
}

func TestAChatsAddressIsNeitherStoredNorShown(t *testing.T) {
	w := start(t)
	r := w.hook(w.board, "chat.test", func(reply http.ResponseWriter, in *http.Request) {
		http.Error(reply, "No such hook: "+in.URL.Path, http.StatusNotFound)
	})
	route := fmt.Sprintf("PATCH /webhooks/%d", r.ID)
	edited := testkit.Call[webhook.Webhook](w.owner.With("Idempotency-Key", "once"), route, JSON{"url": chatAddress})
	testkit.Equal(t, "a program's address", []string{edited.URL, w.listedAddress()}, []string{chatAddress, chatAddress})
	edited = testkit.Call[webhook.Webhook](w.owner, route, JSON{"format": "slack"})
	testkit.Equal(t, "a chat's address", []string{edited.URL, w.listedAddress()}, []string{shortAddress, shortAddress})

	r.edit(JSON{"url": shortAddress}).OK() // as a form sends it back
	r.edit(JSON{"url": "http://other.test/…WXYZ"}).Refused(http.StatusUnprocessableEntity, "invalid")
	w.owner.NewCard(w.board.Todo, "a")
	testkit.Equal(t, "the failure", *r.attempted(1).Error, "The receiver answered 404: “No such hook: /hooks/…”.")

	created := testkit.Call[webhook.CreatedWebhook](w.owner.With("Idempotency-Key", "twice"),
		fmt.Sprintf("POST /boards/%d/webhooks", w.board.ID), JSON{"url": chatAddress, "format": "discord"})
	testkit.Equal(t, "a new one's address", created.URL, shortAddress)
	testkit.Equal(t, "stored", w.storesPassword(), false)
}

func TestTheFirstVersionsAddressesAreSealedAtStart(t *testing.T) {
	w := start(t)
	w.hook(w.board, "chat.test", accept)
	w.app.SQL.Exec("UPDATE webhooks SET url = $1, sealed_url = NULL", chatAddress)
	w.restart(firstKey, "")

	testkit.Equal(t, "stored", w.storesPassword(), false)
	testkit.Equal(t, "listed", w.listedAddress(), chatAddress)
	keyless := vault.New(testkit.Value[[]byte](w.app.SQL, "SELECT sealing_key FROM secrets"), "", "")
	_, opens := keyless.Open(vault.WebhookAddressScope(w.board.ID), testkit.Value[[]byte](w.app.SQL, "SELECT sealed_url FROM webhooks"))
	testkit.Equal(t, "opens without the key", opens, false)
}
