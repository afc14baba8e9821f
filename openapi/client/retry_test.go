package client_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/laneway/openapi/client"
)

// refuser answers every request alike, and notes each one's key and body.
type refuser struct {
	status     int
	retryAfter string
	seen       []string
}

func (r *refuser) Do(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	r.seen = append(r.seen, request.Header.Get("Idempotency-Key")+" "+string(body))
	return &http.Response{StatusCode: r.status, Header: http.Header{"Retry-After": {r.retryAfter}}, Body: http.NoBody}, err
}

func TestWhatIsRetriedAndForHowLong(t *testing.T) {
	for name, c := range map[string]struct {
		refuser

		body     io.Reader
		attempts int
		took     time.Duration
	}{
		"seconds":                    {refuser{status: 429, retryAfter: "60"}, strings.NewReader("{}"), 6, 5 * time.Minute},
		"a refusal that will stand":  {refuser{status: 409}, strings.NewReader("{}"), 1, 0},
		"a body that is read once":   {refuser{status: 503}, io.MultiReader(strings.NewReader("{}")), 1, 0},
		"a date beyond the deadline": {refuser{status: 503, retryAfter: "Sun, 02 Jan 2000 00:00:00 GMT"}, strings.NewReader("{}"), 1, time.Hour},
	} {
		synctest.Test(t, func(t *testing.T) { // whose clock is a fake, and starts on 1 January 2000
			api, err := client.New("http://server.invalid", "token", client.WithHTTPClient(&c.refuser))
			if err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			start := time.Now()
			_, err = client.Created(api.CreateCardWithBodyWithResponse(ctx, 1, &client.CreateCardParams{IdempotencyKey: new("mine")}, "application/json", c.body))

			if problem, ok := errors.AsType[*client.Problem](err); ok != (ctx.Err() == nil) || ok && problem.Status != int64(c.status) {
				t.Errorf("%s: the error is %v", name, err)
			}
			if strings.Join(c.seen, "") != strings.Repeat("mine {}", c.attempts) || time.Since(start) != c.took {
				t.Errorf("%s: sent %q in %v", name, c.seen, time.Since(start))
			}
		})
	}
}

func TestAnAddressWithoutASchemeIsRefusedAtOnce(t *testing.T) {
	for _, server := range []string{"", "localhost:8080", "127.0.0.1:8080", "https://"} {
		if _, err := client.New(server, "token"); err == nil || !strings.Contains(err.Error(), "must start with https://") {
			t.Errorf("%q: %v", server, err)
		}
	}
}
