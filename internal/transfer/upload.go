package transfer

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"maps"
	"net/http"
	"os"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/draft"
)

const (
	longestStall    = 30 * time.Second
	longestTransfer = 10 * time.Minute
)

// Raw gives an input the request's body unread, and its reply unwritten, so that they can be streamed.
type Raw struct {
	request  *http.Request
	response http.ResponseWriter
}

func (r *Raw) Resolve(ctx huma.Context) []error {
	r.request, r.response = humago.Unwrap(ctx)
	return nil
}

type uploadInput struct {
	api.Idempotent
	Options
	Raw
}

// importRequest is what makes two imports the same, for their Idempotency-Key.
type importRequest struct {
	api.Idempotent
	Options

	FileHash []byte
}

// takingFile completes the description of an operation whose body is a file.
func takingFile(doc api.Doc) api.Doc {
	doc.Tag, doc.Streams = tag, true
	doc.Errors = []int{http.StatusBadRequest, http.StatusRequestTimeout, http.StatusRequestEntityTooLarge}
	doc.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"application/octet-stream": anyBytes()}}
	return doc
}

func anyBytes() *huma.MediaType {
	return &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
}

func (h handlers) registerUpload(to *api.API) {
	api.Register(to, "POST /imports", takingFile(api.Doc{
		ID: "importBoard", Summary: "Import a board from a file", Status: http.StatusCreated,
		Description: "The body is the file, of at most 200 MB, with any Content-Type: Laneway's or Trello's JSON, or CSV from Jira, " +
			"Linear or any spreadsheet. The caller owns the new board. An import that fails leaves nothing behind.",
	}), func(ctx context.Context, in *uploadInput) (*api.Reply[ImportReport], error) {
		return api.Answer(h.upload(ctx, in, func(ImportProgress) {}))
	})
	h.registerStream(to)
}

func (h handlers) upload(ctx context.Context, in *uploadInput, tell func(ImportProgress)) (report ImportReport, err error) {
	err = h.receive(ctx, in.Raw, func(body io.Reader) error {
		hash := sha256.New()
		file, err := read(ctx, h.db, api.UserID(ctx), io.TeeReader(body, hash), in.Options)
		if err != nil {
			return err
		}
		request := importRequest{in.Idempotent, in.Options, hash.Sum(nil)}
		report, err = build(api.WithKey(ctx, request), h.db, loadAndReport(api.UserID(ctx), file, tell))
		return err
	})
	return report, err
}

// receive stores the whole file, then waits for an import slot, and holds that while use runs.
func (h handlers) receive(ctx context.Context, raw Raw, use func(body io.Reader) error) error {
	if err := api.RefuseGuest(ctx, h.db.Queries, "import boards"); err != nil {
		return err
	}
	if raw.request.ContentLength > draft.MaxFileBytes {
		return errTooLarge
	}
	limited := http.MaxBytesReader(nil, raw.request.Body, draft.MaxFileBytes)
	body := &timedBody{limited, http.NewResponseController(raw.response), time.Now().Add(longestTransfer)}
	return h.limits.spoolUpload(ctx, body, func(file *io.SectionReader) error {
		release, err := h.limits.startImport(ctx, file.Size())
		if err != nil {
			return err
		}
		defer release()
		return use(file)
	})
}

// timedBody sets a deadline on reads, so that a slow sender cannot hold its upload slot for ever.
type timedBody struct {
	body       io.Reader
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
		// Left set, the deadline would cancel the request while its board is being written.
		_ = b.connection.SetReadDeadline(time.Time{})
		return n, io.EOF
	case tooLarge:
		return n, errTooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		return n, errTooSlow
	}
	return n, errBrokenOff
}

var (
	errTooSlow   = api.NewProblem(http.StatusRequestTimeout, "timeout", "The upload stalled, or took more than ten minutes.")
	errBrokenOff = api.NewProblem(http.StatusBadRequest, "malformed", "The upload broke off. Send the file again.")
)

// timedReply does the same for a slow receiver, and knows whether the reply has begun.
type timedReply struct {
	response http.ResponseWriter
	header   http.Header // sent with the first byte
	deadline time.Time
}

func (r *timedReply) begun() bool { return !r.deadline.IsZero() }

func (r *timedReply) Write(text []byte) (int, error) {
	if !r.begun() {
		maps.Copy(r.response.Header(), r.header)
		r.deadline = time.Now().Add(longestTransfer)
	}
	connection := http.NewResponseController(r.response)
	if err := connection.SetWriteDeadline(time.Now().Add(min(longestStall, time.Until(r.deadline)))); err != nil {
		return 0, err
	}
	defer connection.SetWriteDeadline(time.Time{}) //nolint:errcheck // it worked a moment ago
	n, err := r.response.Write(text)
	if err == nil {
		err = connection.Flush()
	}
	return n, err
}

// written is the output of an operation that has sent its own reply.
func written() *huma.StreamResponse { return &huma.StreamResponse{Body: func(huma.Context) {}} }
