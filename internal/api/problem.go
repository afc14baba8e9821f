package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/limit"
	"example.com/laneway/internal/postgres"
)

const problemType = "application/problem+json"

// Problem is every error reply, in the form of RFC 9457.
type Problem struct { //nolint:errname // the name is the RFC's, and shows in SDKs
	Title   string       `json:"title" example:"Conflict"`
	Status  int          `json:"status" example:"409"`
	Code    string       `json:"code" example:"stale_version" doc:"Stable, for programs"`
	Detail  string       `json:"detail" example:"Someone else changed this card first." doc:"For people"`
	Errors  []FieldError `json:"errors,omitempty" doc:"Which parts of the request are invalid. For a batch, the item that was refused, such as body.cards[17]."`
	Current *CardDetail  `json:"current,omitempty" doc:"For a stale edit of a card: the card as it is now"`
	Version int64        `json:"version,omitempty" doc:"For a stale edit of a card or note: its version now"`
	Clashes []Clash      `json:"clashes,omitempty" doc:"With clash: what both sides changed"`
	Pieces  []Piece      `json:"pieces,omitempty" doc:"With clash: the whole body. Join each piece's text, or its clash's mine or theirs, and save that at version."`
	Holder  *Person      `json:"holder,omitempty" doc:"With leased: who is editing"`
	ID      int64        `json:"id,omitempty" doc:"With secret_not_repeated: what the first attempt created. With not_found for a batch: the card."`
	Ticket  string       `json:"ticket,omitempty" doc:"With code_required: send it to /auth/code, with the code"`

	retryAfter time.Duration
}

type FieldError struct {
	Location string `json:"location" example:"body.title"`
	Message  string `json:"message" example:"expected length >= 1"`
}

func NewProblem(status int, code, detail string) *Problem {
	return &Problem{Title: http.StatusText(status), Status: status, Code: code, Detail: detail}
}

func Invalid(detail string) *Problem {
	return NewProblem(http.StatusUnprocessableEntity, "invalid", detail)
}

// NotFound is also the answer for what the caller may not see.
func NotFound(noun string) *Problem {
	return NewProblem(http.StatusNotFound, "not_found", "There is no such "+noun+".")
}

// OrNotFound turns a query's "no rows" into NotFound.
func OrNotFound(err error, noun string) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return NotFound(noun)
	}
	return err
}

func RateLimited(detail string, wait time.Duration) *Problem {
	problem := NewProblem(http.StatusTooManyRequests, "rate_limited", detail)
	problem.retryAfter = wait
	return problem
}

func Busy(detail string) *Problem {
	return NewProblem(http.StatusServiceUnavailable, "busy", detail)
}

func (p *Problem) Error() string             { return p.Detail }
func (p *Problem) GetStatus() int            { return p.Status }
func (p *Problem) ContentType(string) string { return problemType }

func (p *Problem) GetHeaders() http.Header {
	switch p.Status {
	case http.StatusUnauthorized:
		return http.Header{"Www-Authenticate": {"Bearer"}}
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return http.Header{"Retry-After": {strconv.Itoa(max(1, int(math.Ceil(p.retryAfter.Seconds()))))}}
	}
	return http.Header{}
}

// WriteProblem answers from outside an operation.
func WriteProblem(w http.ResponseWriter, p *Problem) {
	maps.Copy(w.Header(), p.GetHeaders())
	w.Header().Set("Content-Type", problemType)
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p) //nolint:errchkjson // if this fails, the client has gone
}

// ProblemFor decides what a client is told. An error that is not known to be safe to show is only logged.
func (a *API) ProblemFor(ctx context.Context, operation string, err error) *Problem {
	if item, ok := errors.AsType[*postgres.ItemError](err); ok {
		return a.ProblemFor(ctx, operation, item.Err).at(fmt.Sprintf("body.%s[%d]", item.List, item.Index))
	}
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	if errors.Is(context.Cause(ctx), errOverdue) {
		a.warn(ctx, "request overdue", operation, err)
		return errOverdue
	}
	if ctx.Err() != nil {
		return NewProblem(http.StatusRequestTimeout, "timeout", "The request was cancelled.")
	}
	if errors.Is(err, limit.ErrBusy) {
		a.warn(ctx, "no room for a request", operation, err)
		return overloadProblem(err)
	}
	if refusal, ok := postgres.Explain(err); ok {
		if refusal.Status == http.StatusServiceUnavailable {
			a.warn(ctx, "database busy or out of reach", operation, err)
		}
		problem := NewProblem(refusal.Status, refusal.Code, refusal.Message)
		_ = json.Unmarshal([]byte(refusal.Fields), problem) // most refusals have none
		return problem
	}
	a.Log.ErrorContext(ctx, "request failed", "request", TraceOf(ctx).ID, "operation", operation, "error", err)
	return Internal(ctx)
}

// at returns a copy that names one item of a batch.
func (p *Problem) at(item string) *Problem {
	named := *p
	named.Errors = []FieldError{{Location: item, Message: p.Detail}}
	if len(p.Errors) > 0 {
		named.Errors[0].Location += strings.TrimPrefix(p.Errors[0].Location, "body")
	}
	return &named
}

// warn is for trouble that every request meets at once, and which would flood the log.
func (a *API) warn(ctx context.Context, message, operation string, err error) {
	a.warnings.Do(func() {
		a.Log.WarnContext(ctx, message, "request", TraceOf(ctx).ID, "operation", operation, "error", err)
	})
}

// Internal says where to look, and nothing of the cause.
func Internal(ctx context.Context) *Problem { return internalError(TraceOf(ctx).ID) }

func internalError(request string) *Problem {
	return NewProblem(http.StatusInternalServerError, "internal",
		"Something went wrong on the server. The cause is in its log, under request "+request+".")
}

// newHumaError replaces huma's own errors, which echo the input, passwords included.
func newHumaError(status int, message string, causes ...error) huma.StatusError {
	const maxErrors, maxLocation = 10, 100
	if status == http.StatusInternalServerError {
		// Handlers' errors never get here, so this is a body that broke off.
		status, message = http.StatusBadRequest, "The request's body could not be read."
	}
	problem := NewProblem(status, codeFor(status), message)
	for _, cause := range causes[:min(len(causes), maxErrors)] {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			location := detail.Location[:min(len(detail.Location), maxLocation)]
			problem.Errors = append(problem.Errors, FieldError{Location: location, Message: detail.Message})
		}
	}
	if len(problem.Errors) > 0 {
		problem.Detail = "The request is not valid at " + problem.Errors[0].Location + ": " + problem.Errors[0].Message + "."
	}
	return problem
}

func codeFor(status int) string {
	switch status {
	case http.StatusBadRequest:
		return "malformed"
	case http.StatusNotFound:
		return "not_found"
	case http.StatusMethodNotAllowed:
		return "method_not_allowed"
	case http.StatusRequestTimeout:
		return "timeout"
	case http.StatusRequestEntityTooLarge:
		return "too_large"
	case http.StatusUnsupportedMediaType:
		return "unsupported_media_type"
	}
	return "invalid"
}
