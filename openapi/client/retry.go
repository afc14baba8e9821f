package client

import (
	"context"
	"crypto/rand"
	mathrand "math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"time"
)

const maxAttempts = 6

var passingStatuses = []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}

// WithRetries sends a request up to six times while the server is busy or out of reach, and waits at least as long as
// Retry-After says. Each write gets an Idempotency-Key unless it has one, so it happens once. A body that cannot be
// read again, such as an open file, is sent once. Give this option after WithHTTPClient.
func WithRetries() ClientOption {
	return func(c *Client) error {
		if c.Client == nil {
			c.Client = http.DefaultClient
		}
		c.Client = retrier{c.Client}
		return nil
	}
}

type retrier struct{ next HttpRequestDoer }

func (r retrier) Do(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	if request.Method != http.MethodGet && request.Header.Get("Idempotency-Key") == "" {
		request.Header.Set("Idempotency-Key", rand.Text())
	}
	repeatable := request.Body == nil || request.GetBody != nil
	for attempt := 1; ; attempt++ {
		reply, err := r.next.Do(request)
		if attempt == maxAttempts || !repeatable || err == nil && !slices.Contains(passingStatuses, reply.StatusCode) {
			return reply, err
		}
		wait := backoff(attempt)
		if err == nil {
			wait = max(wait, retryAfter(reply.Header.Get("Retry-After")))
			reply.Body.Close()
		}
		if err := pause(ctx, wait); err != nil {
			return nil, err
		}
		request = request.Clone(ctx)
		if request.GetBody != nil {
			if request.Body, err = request.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}

// backoff doubles from about half a second to about half a minute.
func backoff(failures int) time.Duration {
	wait := time.Second / 2 << min(failures-1, 6)
	return wait + mathrand.N(wait/4) //nolint:gosec // it only spreads clients out
}

func retryAfter(header string) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	seconds, _ := strconv.Atoi(header)
	return time.Duration(seconds) * time.Second
}

func pause(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}
