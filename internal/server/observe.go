package server

import (
	"cmp"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"example.com/laneway/internal/api"
)

// observe gives each request an id, and then counts and logs it. The line names the operation
// and not the URL, which could hold a search or a pasted secret.
func (s *Server) observe(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		ctx, trace := api.StartTrace(r.Context())
		w.Header().Set("X-Request-Id", trace.ID)
		reply := &watchedReply{ResponseWriter: w, timeout: cmp.Or(s.config.Connections.TransferTimeout, transferTimeout)}

		defer func() {
			failure := recover()
			cutOff := failure != nil && reply.status != 0
			if failure != nil && failure != http.ErrAbortHandler { //nolint:errorlint // net/http compares it so too
				s.config.Log.ErrorContext(ctx, "request panicked",
					"request", trace.ID, "operation", trace.Operation, "panic", failure, "stack", string(debug.Stack()))
			}
			if cutOff {
				reply.status = http.StatusInternalServerError
			} else if failure != nil {
				w.Header().Del("Content-Encoding")
				api.WriteProblem(reply, api.Internal(ctx))
			}

			status, took := cmp.Or(reply.status, http.StatusOK), time.Since(began)
			if s.metrics != nil {
				s.metrics.CountRequest(trace.Operation, status, took)
			}
			if s.config.Log.Enabled(ctx, slog.LevelDebug) {
				s.config.Log.DebugContext(ctx, "request", "request", trace.ID, "operation", trace.Operation, "status", status,
					"seconds", took.Seconds(), "user", trace.UserID, "client", clientOf(r))
			}
			if cutOff {
				panic(http.ErrAbortHandler) // so that half a reply does not pass for a whole one
			}
		}()
		next.ServeHTTP(reply, r.WithContext(ctx))
	}
}

// named gives a route outside the API an operation id, for the log and the metrics.
func named(operation string, next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		api.TraceOf(r.Context()).Operation = operation
		next.ServeHTTP(w, r)
	}
}

// watchedReply notes the status, and from then on gives the client only so long to read.
type watchedReply struct {
	http.ResponseWriter

	timeout time.Duration
	status  int
}

func (r *watchedReply) WriteHeader(status int) {
	if r.status == 0 {
		r.status = status
		_ = http.NewResponseController(r.ResponseWriter).SetWriteDeadline(time.Now().Add(r.timeout)) // fails only once closed
		r.ResponseWriter.WriteHeader(status)
	}
}

func (r *watchedReply) Write(text []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	return r.ResponseWriter.Write(text)
}

func (r *watchedReply) Unwrap() http.ResponseWriter { return r.ResponseWriter }
