package api

import (
	"context"
	"fmt"
	"math/rand/v2"
)

// A Trace is what the log and the metrics learn about a request as it is served.
type Trace struct {
	ID        string
	Operation string // one of a fixed set, never the client's text
	UserID    int64
}

type traceKey struct{}

func StartTrace(ctx context.Context) (context.Context, *Trace) {
	trace := &Trace{ID: fmt.Sprintf("%016x", rand.Uint64()), Operation: "none"} //nolint:gosec // an id is no secret
	return context.WithValue(ctx, traceKey{}, trace), trace
}

// TraceOf returns the request's trace, or an empty one outside a request.
func TraceOf(ctx context.Context) *Trace {
	if trace, ok := ctx.Value(traceKey{}).(*Trace); ok {
		return trace
	}
	return new(Trace)
}
