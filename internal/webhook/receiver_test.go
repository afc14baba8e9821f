package webhook_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"example.com/laneway/internal/outbound"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/webhook"
)

// world is an instance whose every outgoing connection ends at the test's own server.
type world struct {
	t     *testing.T
	app   *testkit.Instance
	owner *testkit.Client
	board testkit.Board
	wired testkit.Option

	receivers sync.Map // by host
}

func start(t *testing.T) *world {
	t.Helper()
	w := &world{t: t}
	internet := httptest.NewServer(http.HandlerFunc(w.receive))
	t.Cleanup(internet.Close)
	w.wired = func(c *server.Config) {
		c.Jobs.PollInterval = 50 * time.Millisecond
		c.Outbound = outbound.Options{
			Resolve: func(_ context.Context, _, host string) ([]netip.Addr, error) {
				switch host {
				case "private.test":
					return []netip.Addr{netip.MustParseAddr("10.0.0.1")}, nil
				case "unknown.test":
					return nil, &net.DNSError{Name: host, Server: "10.0.0.53", IsNotFound: true}
				}
				return []netip.Addr{netip.MustParseAddr("203.0.113.7")}, nil
			},
			Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, network, internet.Listener.Addr().String())
			},
		}
	}
	w.app, w.owner, w.board = testkit.StartWithBoard(t, w.wired)
	return w
}

// receiver is one webhook and the program behind it.
type receiver struct {
	webhook.CreatedWebhook

	w        *world
	requests chan request
	answer   http.HandlerFunc
	seen     int64 // the last delivery that events returned
}

type request struct {
	id   string
	body []byte
}

func (w *world) hook(board testkit.Board, host string, answer http.HandlerFunc) *receiver {
	w.t.Helper()
	r := &receiver{w: w, requests: make(chan request, 1000), answer: answer}
	r.CreatedWebhook = testkit.Call[webhook.CreatedWebhook](w.owner, fmt.Sprintf("POST /boards/%d/webhooks", board.ID), JSON{"url": "http://" + host})
	w.receivers.Store(host, r)
	return r
}

func (w *world) receive(reply http.ResponseWriter, in *http.Request) {
	found, _ := w.receivers.Load(in.Host)
	r := found.(*receiver)
	body, _ := io.ReadAll(in.Body)
	verifier, err := standardwebhooks.NewWebhook(r.Secret)
	if err == nil {
		err = verifier.Verify(body, in.Header)
	}
	if err != nil {
		w.t.Errorf("the signature does not hold: %v", err)
	}
	r.requests <- request{in.Header.Get("webhook-id"), body}
	r.answer(reply, in)
}

func accept(http.ResponseWriter, *http.Request) {}

func (r *receiver) next() request {
	r.w.t.Helper()
	select {
	case next := <-r.requests:
		return next
	case <-time.After(testkit.Patience):
		r.w.t.Fatal("nothing was delivered")
		return request{}
	}
}

// awaitCursors returns once every webhook has made its deliveries for what has been committed.
func (w *world) awaitCursors() {
	w.t.Helper()
	testkit.Eventually(w.t, "the webhooks have read the record", func() bool {
		return testkit.Value[bool](w.app.SQL, `SELECT NOT EXISTS (
			SELECT FROM record_cursors c JOIN webhooks w ON w.id = c.webhook_id JOIN boards b ON b.id = w.board_id
			WHERE c.rev <= coalesce(w.paused_rev, b.rev))`)
	})
}

// events receives all that has been recorded since the last call, which must fit the documented shape.
func (r *receiver) events() (events []webhook.WebhookEvent) {
	r.w.t.Helper()
	r.w.awaitCursors()
	for _, id := range testkit.Column[int64](r.w.app.SQL, "SELECT id FROM webhook_deliveries WHERE webhook_id = $1 AND id > $2 ORDER BY id", r.ID, r.seen) {
		var event webhook.WebhookEvent
		decoder := json.NewDecoder(bytes.NewReader(r.next().body))
		decoder.DisallowUnknownFields()
		testkit.Check(r.w.t, decoder.Decode(&event))
		events, r.seen = append(events, event), id
	}
	return events
}

// expect compares the new events with lines such as "card.moved a todo>doing by Owner".
func (r *receiver) expect(after string, want ...string) {
	r.w.t.Helper()
	var got []string
	for _, event := range r.events() {
		data := event.Data
		line := event.Type + " " + data.Card.Title
		if event.Type == "card.moved" {
			line += " " + kindOf(data.From) + ">" + kindOf(data.To)
		}
		if data.Fields != nil {
			line += fmt.Sprint(" ", data.Fields)
		}
		if data.Comment != nil {
			line += " " + data.Comment.Body
		}
		if data.Actor != nil {
			line += " by " + data.Actor.Name
		}
		got = append(got, line)
	}
	testkit.Equal(r.w.t, "events after "+after, got, want)
}

func kindOf(column *webhook.EventColumn) string {
	if column == nil {
		return ""
	}
	return column.Kind
}

func (r *receiver) log(query string) webhook.DeliveryPage {
	r.w.t.Helper()
	r.w.awaitCursors()
	return testkit.Call[webhook.DeliveryPage](r.w.owner, fmt.Sprintf("GET /webhooks/%d/deliveries?%s", r.ID, query), nil)
}

// attempted waits until the latest delivery's nth attempt has ended.
func (r *receiver) attempted(n int32) (latest webhook.Delivery) {
	r.w.t.Helper()
	r.w.awaitCursors()
	testkit.Eventually(r.w.t, "the attempt has ended", func() bool {
		return testkit.Value[bool](r.w.app.SQL, `SELECT attempts = $2 AND claimed_until IS NULL
			FROM webhook_deliveries WHERE webhook_id = $1 ORDER BY id DESC LIMIT 1`, r.ID, n)
	})
	return r.log("").Deliveries[0]
}

func (r *receiver) edit(patch JSON) testkit.Reply {
	r.w.t.Helper()
	return r.w.owner.Do(fmt.Sprintf("PATCH /webhooks/%d", r.ID), patch)
}
