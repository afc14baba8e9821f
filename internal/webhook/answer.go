package webhook

import (
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// longestHold bounds Retry-After, so that a mistaken one cannot stop a webhook until its log has expired.
const longestHold = 24 * time.Hour

// answer is what matters of a receiver's reply.
type answer struct {
	status     int
	text       string // how its body begins, on one line
	retryAfter time.Duration
}

func readAnswer(reply *http.Response, from *url.URL) answer {
	got := answer{status: reply.StatusCode, retryAfter: parseRetryAfter(reply.Header.Get("Retry-After"), time.Now())}
	body, _ := io.ReadAll(io.LimitReader(reply.Body, 4<<10)) // a reply read to its end leaves the connection fit for the next
	// How a web page begins explains nothing.
	if !strings.HasPrefix(reply.Header.Get("Content-Type"), "text/html") {
		got.text = oneLine(redact(string(body), from), 300)
	}
	return got
}

// parseRetryAfter takes seconds or a date, and gives 0 for anything else.
func parseRetryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, longestHold.Seconds()) * float64(time.Second))
	}
	if date, err := http.ParseTime(header); err == nil {
		return min(max(date.Sub(now), 0), longestHold)
	}
	return 0
}
