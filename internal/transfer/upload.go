package transfer

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/draft"
)

const (
	importsAtOnce = 2
	longestWait   = 5 * time.Second // for a turn
	longestStall  = 30 * time.Second
	longestUpload = 10 * time.Minute
)

type uploadInput struct {
	api.Idempotent
	Options

	request  *http.Request
	response http.ResponseWriter
}

// Resolve takes the body unread, so that it can be streamed.
func (in *uploadInput) Resolve(ctx huma.Context) []error {
	in.request, in.response = humago.Unwrap(ctx)
	return nil
}

// importRequest is what makes two imports the same, for their Idempotency-Key.
type importRequest struct {
	api.Idempotent
	Options

	FileHash []byte
}

func (h handlers) registerUpload(to *api.API) {
	api.Register(to, "POST /imports", api.Doc{
		ID: "importBoard", Tag: tag, Summary: "Import a board from a file",
		Description: "The body is a Trello board's JSON export, of at most 200 MB, with any Content-Type. " +
			"The caller owns the new board. An import that fails leaves nothing behind.",
		Status: http.StatusCreated,
		Errors: []int{http.StatusBadRequest, http.StatusRequestTimeout, http.StatusRequestEntityTooLarge},
		RequestBody: &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{
			"application/octet-stream": {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
		}},
	}, h.upload)
}

func (h handlers) upload(ctx context.Context, in *uploadInput) (*api.Reply[ImportReport], error) {
	if in.request.ContentLength > draft.MaxFileBytes {
		return nil, errTooLarge
	}
	select {
	case h.running <- struct{}{}:
		defer func() { <-h.running }()
	case <-time.After(longestWait):
		return nil, api.Busy("Other imports are running. Try again in a moment.")
	case <-ctx.Done():
		return nil, ctx.Err()
	}

	body := &timedBody{in.request.Body, http.NewResponseController(in.response), time.Now().Add(longestUpload)}
	hash := sha256.New()
	board, err := read(io.TeeReader(body, hash), in.Options)
	if err != nil {
		if problem, ok := errors.AsType[*api.Problem](err); ok && problem.Status == http.StatusUnprocessableEntity {
			// A browser that is cut off while it sends shows a network error, and not our reason.
			_, _ = io.CopyN(io.Discard, body, in.request.ContentLength)
		}
		return nil, err
	}
	request := importRequest{in.Idempotent, in.Options, hash.Sum(nil)}
	return api.Answer(build(ctx, h.db, api.Once(request, loadAndReport(api.UserID(ctx), board))))
}

// timedBody keeps a slow sender from holding its turn for ever.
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
	switch {
	case err == nil:
		return n, nil
	case errors.Is(err, io.EOF):
		// Left set, the deadline would cancel the request while its board is being written.
		_ = b.connection.SetReadDeadline(time.Time{})
		return n, io.EOF
	case errors.Is(err, os.ErrDeadlineExceeded):
		return n, errTooSlow
	}
	return n, errBrokenOff
}

var (
	errTooSlow   = api.NewProblem(http.StatusRequestTimeout, "timeout", "The upload stalled, or took more than ten minutes.")
	errBrokenOff = api.NewProblem(http.StatusBadRequest, "malformed", "The upload broke off. Send the file again.")
)
