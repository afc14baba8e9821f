package api

import (
	"context"
	"io"
	"net/http"
	"time"

	"example.com/laneway/internal/limit"
)

// smallBytes of each body and reply are not counted, so large ones never crowd out a move.
const smallBytes = 16 << 10

// An admittedRequest counts what one request holds. It delays the status until the reply's first byte, so that an
// overload refusal can replace whatever the handler answers after its read of the body was refused.
type admittedRequest struct {
	http.ResponseWriter

	admission *Admission
	body      io.ReadCloser
	deadline  *time.Timer

	place, bytes *limit.Claim // nil until the caller is known
	streams      bool
	read         int

	status  int
	begun   bool
	refusal *Problem
}

type admittedKey struct{}

func admittedOf(ctx context.Context) *admittedRequest {
	return ctx.Value(admittedKey{}).(*admittedRequest) //nolint:forcetypeassert // nothing may be served without admission
}

// identify counts the request, and all work under the returned context, against client. It may refuse the request.
func identify(ctx context.Context, client limit.Client) (_ context.Context, admitted bool) {
	a := admittedOf(ctx)
	a.place, a.bytes = a.admission.callers.Claim(client), a.admission.bytes.Claim(client)
	return limit.WithClient(ctx, client), a.grow(a.place, 1)
}

// hold counts bytes until the request ends, or refuses it.
func (a *admittedRequest) hold(bytes int) bool { return a.bytes == nil || a.grow(a.bytes, bytes) }

// Hold counts what a handler has read for its reply until the request ends. After an error, the request is refused
// whatever the handler answers, so it must not go on to write.
func Hold(ctx context.Context, bytes int) error {
	if a := admittedOf(ctx); bytes > smallBytes && !a.hold(bytes) {
		return a.refusal
	}
	return nil
}

func (a *admittedRequest) grow(claim *limit.Claim, amount int) bool {
	if err := claim.Grow(amount); err != nil {
		a.refusal = overloadProblem(err)
	}
	return a.refusal == nil
}

func (a *admittedRequest) release() {
	if a.place != nil {
		a.place.Release()
		a.bytes.Release()
	}
}

// stream lifts the deadline and the count of bytes, for an operation that has limits of its own.
func (a *admittedRequest) stream() {
	a.streams = true
	a.deadline.Stop()
}

func (a *admittedRequest) WriteHeader(status int) { a.status = status }

func (a *admittedRequest) Write(text []byte) (int, error) {
	if !a.begin() {
		return len(text), nil
	}
	return a.ResponseWriter.Write(text)
}

func (a *admittedRequest) Flush() {
	if a.begin() {
		_ = http.NewResponseController(a.ResponseWriter).Flush() // the next write fails too
	}
}

func (a *admittedRequest) Unwrap() http.ResponseWriter { return a.ResponseWriter }

func (a *admittedRequest) begin() bool {
	if !a.begun && a.refusal == nil {
		a.begun = true
		a.ResponseWriter.WriteHeader(a.status)
	}
	return a.begun
}

func (a *admittedRequest) finish() {
	if a.begin() {
		return
	}
	if a.read > 0 {
		// Drain the body: a client that is cut off while it sends sees a network error, and not the Retry-After header.
		_, _ = io.CopyN(io.Discard, a.body, MaxTextBody)
	}
	a.Header().Del("Content-Encoding")
	a.Header().Del("Content-Length")
	WriteProblem(a.ResponseWriter, a.refusal)
}

// countedBody counts bytes as they arrive, so a slow sender holds only what it has sent.
type countedBody struct{ *admittedRequest }

func (b countedBody) Read(buffer []byte) (int, error) {
	if b.streams {
		return b.body.Read(buffer)
	}
	b.deadline.Stop() // the connection has a deadline of its own
	defer b.deadline.Reset(b.admission.deadline)

	n, err := b.body.Read(buffer)
	b.read += n
	if large := min(n, b.read-smallBytes); large > 0 && !b.hold(large) {
		return 0, b.refusal
	}
	return n, err
}

// Close leaves the body to net/http.
func (countedBody) Close() error { return nil }

// countedReply counts a reply before it is compressed, since that is what a slow reader makes us keep.
// It is only for reads: the reply to a write that has committed cannot be refused.
type countedReply struct {
	http.ResponseWriter

	request *admittedRequest
}

func (r countedReply) Write(text []byte) (int, error) {
	if a := r.request; len(text) > smallBytes && !a.streams && !a.begun && !a.hold(len(text)) {
		return len(text), nil
	}
	return r.ResponseWriter.Write(text)
}

func (r countedReply) Unwrap() http.ResponseWriter { return r.ResponseWriter }
