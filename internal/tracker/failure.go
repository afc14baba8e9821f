package tracker

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"example.com/laneway/internal/outbound"
)

const (
	unreachable   = "GitHub could not be reached, or did not answer properly."
	issueNotFound = "GitHub cannot find the issue. It may be deleted, or the token may have lost access."
)

// A failure says in our own words what went wrong. It never repeats what GitHub sent.
type failure struct {
	message string
	status  int           // GitHub's; 0 if it did not answer
	limited bool          // a rate limit was reached
	wait    time.Duration // as long as GitHub asked, if it did
	cause   error         // of a request that got no answer, for the operator's log
}

func (f *failure) Error() string { return f.message }

func explain(err error) *failure {
	if errors.Is(err, outbound.ErrNotPublic) {
		return &failure{message: "GitHub's address is not public. The server's operator must list it in --allow-outbound."}
	}
	if _, ok := errors.AsType[*github.RedirectionError](err); ok {
		return &failure{status: http.StatusMovedPermanently, message: "The repository has been renamed or moved. Use its new name."}
	}
	if e, ok := errors.AsType[*github.RateLimitError](err); ok {
		return rateLimit(e.Response)
	}
	if e, ok := errors.AsType[*github.AbuseRateLimitError](err); ok {
		return rateLimit(e.Response)
	}
	e, ok := errors.AsType[*github.ErrorResponse](err)
	if !ok {
		return &failure{message: unreachable, cause: err}
	}

	f := &failure{status: e.Response.StatusCode, message: unreachable}
	switch f.status {
	case http.StatusTooManyRequests:
		return rateLimit(e.Response)
	case http.StatusForbidden:
		if e.Response.Header.Get("Retry-After") != "" || strings.Contains(e.Message, "rate limit") {
			return rateLimit(e.Response)
		}
		f.message = "The token is not allowed to do this. It needs read and write access to the repository's issues."
	case http.StatusUnauthorized:
		f.message = "GitHub does not accept the token. It may have expired or been revoked."
	case http.StatusNotFound:
		f.message = "GitHub cannot find the repository, or the token has no access to it."
	case http.StatusGone:
		f.message = "Issues are turned off in this repository's settings."
	case http.StatusUnprocessableEntity:
		f.message = "GitHub refused the title, the description or a label as invalid."
	}
	return f
}

func rateLimit(reply *http.Response) *failure {
	f := &failure{status: reply.StatusCode, limited: true, message: "GitHub's rate limit has been reached. Syncing will go on by itself."}
	if seconds, err := strconv.Atoi(reply.Header.Get("Retry-After")); err == nil {
		f.wait = time.Duration(seconds) * time.Second
	} else if reset, err := strconv.ParseInt(reply.Header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && reply.Header.Get("X-Ratelimit-Remaining") == "0" {
		f.wait = time.Until(time.Unix(reset+1, 0))
	}
	return f
}

// permanentProblem returns the message to show on a card if the failure is final, or "" if a retry may succeed.
func (f *failure) permanentProblem() string {
	switch {
	case f.status/100 == 3:
		return "The issue was transferred to another repository, so it is no longer kept in step."
	case f.status == http.StatusGone:
		return "The issue was deleted, or issues were turned off. The card stays."
	case f.status == http.StatusNotFound:
		return issueNotFound
	case f.status == http.StatusForbidden, f.status == http.StatusUnprocessableEntity:
		return f.message
	case f.status/100 == 4 && f.status != http.StatusRequestTimeout:
		return fmt.Sprintf("GitHub refused the change, with status %d.", f.status)
	}
	return ""
}
