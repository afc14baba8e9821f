package faults

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"example.com/laneway/internal/api"
)

// retryPause is far shorter than Retry-After asks, so that requests meet every stage of a recovery.
const retryPause = 50 * time.Millisecond

// A client is a user whose requests may go unanswered.
type client struct {
	*run

	id    int64
	token string
	seat  int // which paragraph of a description is theirs
}

type request struct {
	kind  string // what the journal calls a write
	route string
	body  any // a []byte goes as it is
	key   string
}

// Outcomes are these two, or the code of a refusal.
const (
	done    = "done"
	unknown = "unknown"
)

type reply struct {
	outcome        string
	body           []byte
	sent, answered time.Duration
}

// send complains of any answer but success, a conflict, or a 503 that says when to try again.
func (c client) send(to *instance, req request) reply {
	rep := reply{outcome: unknown, sent: c.now()}
	response, body, err := c.exchange(to, req) //nolint:bodyclose // exchange has
	rep.body, rep.answered = body, c.now()

	switch {
	case errors.Is(err, context.DeadlineExceeded):
		c.journal.complain("%s left %s unanswered for %v", to.name, req.route, patience)
	case err != nil:
		c.journal.note("requests with no answer")
	case response.StatusCode/100 == 2:
		rep.outcome = done
	case response.StatusCode == http.StatusConflict:
		rep.outcome = decode[api.Problem](c, rep).Code
	case response.StatusCode == http.StatusServiceUnavailable && response.Header.Get("Retry-After") != "":
		c.journal.note(answered503)
	default:
		c.journal.complain("%s answered %s with %s: %s", to.name, req.route, response.Status, body)
	}

	if req.kind != "" {
		c.journal.note(req.kind + ": " + rep.outcome)
		if rep.outcome == done {
			c.journal.note(acknowledged)
		}
	}
	return rep
}

const (
	acknowledged = "acknowledged writes"
	answered503  = "requests answered 503"
)

func (c client) exchange(to *instance, req request) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	raw, isRaw := req.body.([]byte)
	if !isRaw && req.body != nil {
		raw = api.JSON(req.body)
	}
	method, path, _ := strings.Cut(req.route, " ")
	out, err := http.NewRequestWithContext(ctx, method, to.url(path), bytes.NewReader(raw))
	if err != nil {
		return nil, nil, err
	}
	out.GetBody = nil // or net/http would repeat a request with a key, unseen
	out.Header = http.Header{"Authorization": {"Bearer " + c.token}, "Content-Type": {"application/json"}}
	if req.key != "" {
		out.Header.Set("Idempotency-Key", req.key)
	}

	response, err := c.http.Do(out)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return response, body, err
}

// retry tries one instance after another, until one gives an outcome or patience runs out.
func (c client) retry(to *instance, try func(*instance) reply) reply {
	deadline := c.now() + patience
	for ; ; to = to.next() {
		rep := try(to)
		if rep.outcome != unknown {
			return rep
		}
		if c.now() > deadline || !c.pause(retryPause) {
			c.journal.complain("no instance gave an outcome in %v; the last said: %s", patience, cmp.Or(string(rep.body), "nothing"))
			return rep
		}
	}
}

func get[T any](c client, from *instance, path string) T {
	return decode[T](c, c.retry(from, func(on *instance) reply { return c.send(on, request{route: "GET " + path}) }))
}

func decode[T any](c client, rep reply) (value T) {
	if err := json.Unmarshal(rep.body, &value); err != nil {
		c.journal.complain("cannot read the reply %q: %v", rep.body, err)
	}
	return value
}
