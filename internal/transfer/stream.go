package transfer

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/api"
)

const linesType = "application/x-ndjson"

// An ImportEvent has one of its fields set.
type ImportEvent struct {
	Progress *ImportProgress `json:"progress,omitempty"`
	Report   *ImportReport   `json:"report,omitempty"`
	Problem  *api.Problem    `json:"problem,omitempty"`
}

// Progress travels in the reply itself, since a second request might reach another instance.
func (h handlers) registerStream(to *api.API) {
	const id = "importBoardWithProgress"
	api.Register(to, "POST /imports/stream", takingFile(api.Doc{
		ID: id, Summary: "Import a board, and hear how far it has come",
		Description: "Like importBoard, but once the file has been read, the reply is lines of JSON: " +
			"progress, and at the end a report or a problem. Hanging up before then cancels the import.",
		Responses: eventLines(to),
	}), func(ctx context.Context, in *uploadInput) (*huma.StreamResponse, error) {
		return h.stream(ctx, id, in.Raw, func(tell func(ImportProgress)) (ImportReport, error) { return h.upload(ctx, in, tell) })
	})
}

func eventLines(to *api.API) map[string]*huma.Response {
	return map[string]*huma.Response{"200": {
		Description: "One ImportEvent on each line", Content: map[string]*huma.MediaType{linesType: api.LinesOf[ImportEvent](to)},
	}}
}

func (h handlers) stream(ctx context.Context, operation string, raw api.Raw, run func(tell func(ImportProgress)) (ImportReport, error)) (*huma.StreamResponse, error) {
	reply := raw.Download(longestTransfer)
	reply.LateHeader = http.Header{"Content-Type": {linesType}, "X-Accel-Buffering": {"no"}}
	send := func(event ImportEvent) {
		_, _ = reply.Write(append(api.JSON(event), '\n')) // a client that has gone also ends ctx
	}
	report, err := run(func(progress ImportProgress) { send(ImportEvent{Progress: &progress}) })
	switch {
	case err == nil:
		send(ImportEvent{Report: &report})
	case reply.Begun():
		send(ImportEvent{Problem: h.problemFor(ctx, operation, err)})
	default:
		return nil, err
	}
	return api.Written(), nil
}
