package api

import (
	"context"
	"io"
	"net/http"
	"time"
)

// A pass is one request's place inside the Gate. It keeps the status back until the reply's
// first byte, so that a refusal can still stand in for whatever the handler makes of being refused.
type pass struct {
	http.ResponseWriter

	gate     *Gate
	body     io.ReadCloser
	deadline *time.Timer

	party   party
	claimed bool
	streams bool
	read    int
	held    int

	status  int
	begun   bool
	refusal *Problem
}

type passKey struct{}

func passOf(ctx context.Context) *pass {
	return ctx.Value(passKey{}).(*pass) //nolint:forcetypeassert // nothing may be served around the gate
}

// stream lifts the deadline and the count of bytes, for an operation that has limits of its own.
func (p *pass) stream() {
	p.streams = true
	p.deadline.Stop()
}

func (p *pass) WriteHeader(status int) { p.status = status }

func (p *pass) Write(text []byte) (int, error) {
	if !p.begin() {
		return len(text), nil
	}
	return p.ResponseWriter.Write(text)
}

func (p *pass) Flush() {
	if p.begin() {
		_ = http.NewResponseController(p.ResponseWriter).Flush() // the next write fails too
	}
}

func (p *pass) Unwrap() http.ResponseWriter { return p.ResponseWriter }

func (p *pass) begin() bool {
	if !p.begun && p.refusal == nil {
		p.begun = true
		p.ResponseWriter.WriteHeader(p.status)
	}
	return p.begun
}

func (p *pass) finish() {
	if p.begin() {
		return
	}
	if p.read > 0 {
		// A client that is cut off while it sends sees a network error, and not when to come back.
		_, _ = io.CopyN(io.Discard, p.body, MaxTextBody)
	}
	p.Header().Del("Content-Encoding")
	p.Header().Del("Content-Length")
	WriteProblem(p.ResponseWriter, p.refusal)
}

// countedBody counts bytes as they arrive, so a slow sender holds only what it has sent.
type countedBody struct{ *pass }

func (b countedBody) Read(buffer []byte) (int, error) {
	if b.streams {
		return b.body.Read(buffer)
	}
	b.deadline.Stop() // the connection has a deadline of its own
	defer b.deadline.Reset(b.gate.limits.Deadline)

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

	pass *pass
}

func (r countedReply) Write(text []byte) (int, error) {
	if p := r.pass; len(text) > smallBytes && !p.streams && !p.begun && !p.hold(len(text)) {
		return len(text), nil
	}
	return r.ResponseWriter.Write(text)
}

func (r countedReply) Unwrap() http.ResponseWriter { return r.ResponseWriter }
