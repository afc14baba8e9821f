package api

import (
	"errors"
	"io"
	"maps"
	"net/http"
	"os"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

const longestStall = 30 * time.Second

var (
	errTooSlow   = NewProblem(http.StatusRequestTimeout, "timeout", "The upload stalled, or took too long.")
	errBrokenOff = NewProblem(http.StatusBadRequest, "malformed", "The upload broke off. Send the file again.")
)

// Raw gives an input the request's body unread, and its reply unwritten, for an operation that Streams.
type Raw struct {
	request  *http.Request
	response http.ResponseWriter
}

func (r *Raw) Resolve(ctx huma.Context) []error {
	r.request, r.response = humago.Unwrap(ctx)
	return nil
}

func (r *Raw) Request() *http.Request { return r.request }

// Upload returns the body, whose reads fail with tooLarge past maxBytes, whatever length it declared.
// One that declares more is refused at once.
func (r *Raw) Upload(maxBytes int64, tooLarge error, longest time.Duration) (io.Reader, error) {
	if r.request.ContentLength > maxBytes {
		return nil, tooLarge
	}
	return &timedBody{
		body: http.MaxBytesReader(nil, r.request.Body, maxBytes), tooLarge: tooLarge,
		connection: http.NewResponseController(r.response), deadline: time.Now().Add(longest),
	}, nil
}

// Download returns the reply, which the client must have read within longest of its first byte.
func (r *Raw) Download(longest time.Duration) *TimedReply {
	return &TimedReply{ResponseWriter: r.response, longest: longest}
}

// timedBody sets a deadline on reads, so that a slow sender cannot hold its upload slot for ever.
type timedBody struct {
	body       io.Reader
	tooLarge   error
	connection *http.ResponseController
	deadline   time.Time
}

func (b *timedBody) Read(buffer []byte) (int, error) {
	if err := b.connection.SetReadDeadline(time.Now().Add(min(longestStall, time.Until(b.deadline)))); err != nil {
		return 0, err
	}
	n, err := b.body.Read(buffer)
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case err == nil:
		return n, nil
	case errors.Is(err, io.EOF):
		// Left set, the deadline would cancel the request while the file is being put to use.
		_ = b.connection.SetReadDeadline(time.Time{})
		return n, io.EOF
	case tooLarge:
		return n, b.tooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		return n, errTooSlow
	}
	return n, errBrokenOff
}

// TimedReply does the same for a slow receiver, and knows whether the reply has begun.
type TimedReply struct {
	http.ResponseWriter

	// LateHeader is added with the first byte, so that a problem reported before then does not carry it.
	LateHeader http.Header

	longest  time.Duration
	deadline time.Time
}

func (r *TimedReply) Begun() bool { return !r.deadline.IsZero() }

func (r *TimedReply) Write(text []byte) (int, error) {
	if !r.Begun() {
		maps.Copy(r.Header(), r.LateHeader)
		r.deadline = time.Now().Add(r.longest)
	}
	connection := http.NewResponseController(r.ResponseWriter)
	if err := connection.SetWriteDeadline(time.Now().Add(min(longestStall, time.Until(r.deadline)))); err != nil {
		return 0, err
	}
	defer connection.SetWriteDeadline(time.Time{}) //nolint:errcheck // it worked a moment ago
	n, err := r.ResponseWriter.Write(text)
	if err == nil {
		err = connection.Flush()
	}
	return n, err
}

// Written is the output of an operation that has sent its own reply.
func Written() *huma.StreamResponse { return &huma.StreamResponse{Body: func(huma.Context) {}} }

// AnyBytes describes a file in the OpenAPI document.
func AnyBytes() *huma.MediaType {
	return &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
}

// LinesOf describes a stream with a T on each line. Generators take it as bytes, since few can read such lines.
func LinesOf[T any](a *API) *huma.MediaType {
	lines := AnyBytes()
	lines.Schema.Extensions = map[string]any{"contentSchema": SchemaOf[T](a)}
	return lines
}

// TakingFile completes the description of an operation whose body is a file.
func (doc Doc) TakingFile() Doc {
	doc.Streams = true
	doc.Errors = []int{http.StatusBadRequest, http.StatusRequestTimeout, http.StatusRequestEntityTooLarge}
	doc.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"application/octet-stream": AnyBytes()}}
	return doc
}
