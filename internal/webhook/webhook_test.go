package webhook_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/webhook"
)

func TestWebhooksAreCheckedLimitedAndKeepTheirSecret(t *testing.T) {
	w := start(t)
	route := fmt.Sprintf(" /boards/%d/webhooks", w.board.ID)
	r := w.hook(w.board, "receiver.test", accept)

	for _, url := range []string{"", "receiver.test", "ftp://receiver.test", "https://", "http://:80", "http://a b", "http://receiver.test/\x00"} {
		w.owner.Do("POST"+route, JSON{"url": url}).Refused(http.StatusUnprocessableEntity, "invalid")
		r.edit(JSON{"url": url}).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	listed := w.owner.Do("GET"+route, nil)
	testkit.Equal(t, "webhooks", testkit.Decode[webhook.WebhookList](listed).Webhooks, []webhook.Webhook{r.Webhook})
	testkit.Equal(t, "shows the secret again", strings.Contains(string(listed.Body)+string(r.edit(JSON{}).OK().Body), "whsec_"), false)

	for range 9 {
		w.hook(w.board, "receiver.test", accept)
	}
	w.owner.Do("POST"+route, JSON{"url": r.URL}).Refused(http.StatusConflict, "too_many")
	w.owner.Do(fmt.Sprintf("DELETE /webhooks/%d", r.ID), nil).OK()
	w.owner.Do("POST"+route, JSON{"url": r.URL}).OK()
}

func TestTheLogIsPagedLatestFirst(t *testing.T) {
	w := start(t)
	r := w.hook(w.board, "receiver.test", accept)
	w.owner.NewCards(w.board.Todo, "a", "b", "c")

	first := r.log("limit=2")
	second := r.log("limit=2&cursor=" + *first.NextCursor)
	titles := api.Map(append(first.Deliveries, second.Deliveries...), func(d webhook.Delivery) string { return d.Event.Data.Card.Title })
	testkit.Equal(t, "titles", titles, []string{"c", "b", "a"})
	testkit.Equal(t, "last cursor", second.NextCursor, nil)
}
