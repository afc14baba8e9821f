package tracker

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"example.com/laneway/internal/outbound"
)

// A failure says in our own words what went wrong. It never repeats what the provider sent.
type failure struct {
	message string
	status  int           // the provider's; 0 if it did not answer
	limited bool          // a rate limit was reached
	wait    time.Duration // as long as the provider asked, if it did
	cause   error         // of a request that got no answer, for the operator's log
}

func (f *failure) Error() string { return f.message }

var errIssuesOff = &failure{status: http.StatusGone, message: "Issues are turned off in this repository's settings."}

const needsWriteAccess = "An owner of the board must enter one with write access to issues."

// explainWrite rewords the refusal of a write to what the token can read. GitHub answers 404 to a classic token that lacks the scope.
func explainWrite(err error) error {
	if status := statusOf(err); status == http.StatusForbidden || status == http.StatusNotFound {
		return &failure{status: http.StatusForbidden, message: "This was not sent, because the token can only read. " + needsWriteAccess}
	}
	return err
}

// statusOf is 0 for an error that is not a provider's answer.
func statusOf(err error) int {
	if f, ok := errors.AsType[*failure](err); ok && !f.limited {
		return f.status
	}
	return 0
}

// explain words a failed request. The reply is nil if there was none.
func (r *repository) explain(reply *http.Response, err error) *failure {
	name := r.providerName()
	if errors.Is(err, outbound.ErrNotPublic) {
		return &failure{message: name + "'s address is not public. The server's operator must list it in --allow-outbound."}
	}
	f := &failure{message: name + " could not be reached, or did not answer properly."}
	if reply == nil || reply.StatusCode < http.StatusMultipleChoices {
		f.cause = err
		return f
	}

	switch f.status = reply.StatusCode; {
	case f.status/100 == 3:
		f.message = "The repository has been renamed or moved. Use its new name and address."
	case f.status == http.StatusTooManyRequests, f.status == http.StatusForbidden && reply.Header.Get("Retry-After") != "":
		return r.rateLimit(reply)
	case f.status == http.StatusForbidden:
		f.message = "The token is not allowed to do this. It needs read and write access to the repository's issues."
	case f.status == http.StatusUnauthorized:
		f.message = name + " does not accept the token. It may have expired or been revoked."
	case f.status == http.StatusNotFound:
		f.message = name + " cannot find the repository, or the token has no access to it."
	case f.status == http.StatusGone:
		return errIssuesOff
	case f.status == http.StatusPreconditionFailed:
		f.message = name + " does not close an issue that depends on an open one."
	case f.status == http.StatusLocked:
		f.message = "The repository is archived, so " + name + " takes no changes."
	case f.status == http.StatusUnprocessableEntity:
		f.message = name + " refused the title, the description or a label as invalid."
	}
	return f
}

func (r *repository) rateLimit(reply *http.Response) *failure {
	f := &failure{status: reply.StatusCode, limited: true, message: r.providerName() + "'s rate limit has been reached. Syncing will go on by itself."}
	if seconds, err := strconv.Atoi(reply.Header.Get("Retry-After")); err == nil {
		f.wait = time.Duration(seconds) * time.Second
	} else if reset, err := strconv.ParseInt(reply.Header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && reply.Header.Get("X-Ratelimit-Remaining") == "0" {
		f.wait = time.Until(time.Unix(reset+1, 0))
	}
	return f
}

// final reports whether the same request would be refused again.
func (f *failure) final() bool {
	return f.status/100 == 3 || f.status/100 == 4 && f.status != http.StatusRequestTimeout
}

func (r *repository) issueNotFound() string {
	return r.providerName() + " cannot find the issue. It may be deleted, or the token may have lost access."
}

// cardProblem is what a card says of a final failure.
func (r *repository) cardProblem(f *failure) string {
	switch f.status {
	case http.StatusGone:
		return "The issue was deleted, or issues were turned off. The card stays."
	case http.StatusNotFound:
		return r.issueNotFound()
	case http.StatusForbidden, http.StatusPreconditionFailed, http.StatusLocked, http.StatusUnprocessableEntity:
		return f.message
	}
	if f.status/100 == 3 {
		return "The issue was transferred to another repository, so it is no longer kept in step."
	}
	return fmt.Sprintf("%s refused the change, with status %d.", r.providerName(), f.status)
}
