package api

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/http"
	"time"

	"example.com/laneway/internal/limit"
)

// Limits bound the requests that an instance holds at once. A zero field takes its default. One caller may have a
// quarter of the requests, and half of the bytes.
type Limits struct {
	Requests int           // 1,024
	Bytes    int           // of large bodies and replies; 32 MiB
	Deadline time.Duration // for the work of one request; 45 s, within a proxy's usual minute
}

var (
	errServerFull = Busy("The server has too much to do. Try again in a moment.")
	errCallerFull = RateLimited("Too many of your requests are in progress. Let some finish first.", time.Second)
	errOverdue    = Busy("The request waited too long. Try again in a moment.")
)

// Admission refuses at once the requests that there is no room for, which bounds every queue behind it.
type Admission struct {
	deadline time.Duration
	requests *limit.Semaphore // counted on arrival, before the caller is known
	callers  *limit.Semaphore // the same requests, by caller
	visitors *limit.Semaphore // those with a public link, by address, so that one cannot take the share of all
	bytes    *limit.Semaphore
}

func NewAdmission(limits Limits) *Admission {
	requests, bytes := cmp.Or(limits.Requests, 1024), cmp.Or(limits.Bytes, 32<<20)
	return &Admission{
		deadline: cmp.Or(limits.Deadline, 45*time.Second),
		requests: limit.NewSemaphore(limit.Bounds{Total: requests}),
		callers:  limit.NewSemaphore(limit.Bounds{Total: math.MaxInt, PerClient: requests / 4}),
		visitors: limit.NewSemaphore(limit.Bounds{Total: math.MaxInt, PerClient: requests / 8}),
		bytes:    limit.NewSemaphore(limit.Bounds{Total: bytes, PerClient: bytes / 2}),
	}
}

// Admit is the middleware for the API, whose operations call identify once they know the caller.
func (a *Admission) Admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		place := a.requests.Claim(limit.Client{})
		if err := place.Grow(1); err != nil {
			WriteProblem(w, overloadProblem(err))
			return
		}
		defer place.Release()

		ctx, cancel := context.WithCancelCause(r.Context())
		defer cancel(nil)
		admitted := &admittedRequest{ResponseWriter: w, admission: a, body: r.Body, status: http.StatusOK}
		defer admitted.release()
		admitted.deadline = time.AfterFunc(a.deadline, func() { cancel(errOverdue) })
		defer admitted.deadline.Stop()

		r = r.WithContext(context.WithValue(ctx, admittedKey{}, admitted))
		r.Body = countedBody{admitted}
		next.ServeHTTP(admitted, r)
		admitted.finish()
	})
}

// AdmitAnonymous is Admit for handlers that never authenticate.
func (a *Admission) AdmitAnonymous(next http.Handler) http.Handler {
	return a.Admit(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if ctx, ok := identify(r.Context(), limit.Anonymous(r.RemoteAddr)); ok {
			next.ServeHTTP(w, r.WithContext(ctx))
		}
	}))
}

// Load is what the requests in progress are holding.
func (a *Admission) Load() (requests, bytes int) {
	requests, _ = a.requests.Usage()
	bytes, _ = a.bytes.Usage()
	return requests, bytes
}

// overloadProblem turns a semaphore's refusal into a reply.
func overloadProblem(err error) *Problem {
	if errors.Is(err, limit.ErrOverShare) {
		return errCallerFull
	}
	return errServerFull
}
