package attachment

import (
	"context"
	"encoding/hex"
	"errors"
	"io"
	"maps"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/klauspost/compress/gzhttp"

	"example.com/laneway/internal/api"
)

type fileInput struct {
	api.PathID
	api.Raw
}

type contentInput struct {
	api.PathID
	api.Raw

	Download bool `query:"download" doc:"Have a browser save an image, and not show it"`
}

func (h handlers) registerDownloads(to *api.API) {
	api.Register(to, "GET /attachments/{id}/content", servingFile(api.Doc{
		ID: "getAttachmentContent", Summary: "Download a file",
		Description: "Takes Range and If-None-Match. Only a PNG, JPEG, GIF or WebP image is sent as what it is, and inline.",
	}), h.content)
	api.Register(to, "GET /attachments/{id}/thumbnail", servingFile(api.Doc{
		ID: "getAttachmentThumbnail", Summary: "Get a small copy of an image",
		Description: "It is upright, still, and at most 640 pixels wide and 1,280 high. " +
			"An image that cannot be resized comes as it is, or gets 404 if it is over 1 MiB.",
	}), h.thumbnail)
}

func servingFile(doc api.Doc) api.Doc {
	doc.Tag, doc.Streams, doc.ServesFile = tag, true, true
	doc.Responses = map[string]*huma.Response{
		"200": {Description: "The file", Content: map[string]*huma.MediaType{"*/*": api.AnyBytes()}},
		"206": {Description: "The range that was asked for"},
		"304": {Description: "The client's copy is current"},
	}
	return doc
}

func (h handlers) content(ctx context.Context, in *contentInput) (*huma.StreamResponse, error) {
	attachment, err := find(ctx, h.db.Queries, in.ID)
	if err != nil {
		return nil, err
	}
	mediaType, disposition := attachment.MediaType, "inline"
	if attachment.Width == nil {
		mediaType = "application/octet-stream"
	}
	if attachment.Width == nil || in.Download {
		disposition = "attachment"
	}
	return h.serveStored(ctx, &in.Raw, attachment.FileID, mediaType, mime.FormatMediaType(disposition, map[string]string{"filename": attachment.Name}))
}

func (h handlers) serveStored(ctx context.Context, raw *api.Raw, fileID int64, mediaType, disposition string) (*huma.StreamResponse, error) {
	file, err := h.files.Open(ctx, fileID)
	if err != nil {
		return nil, api.OrNotFound(err, "attachment")
	}
	defer file.Close()
	return h.serve(ctx, raw, file, file.SHA256, http.Header{"Content-Type": {mediaType}, "Content-Disposition": {disposition}})
}

// serve answers with a file, the part of it that was asked for, or 304.
func (h handlers) serve(ctx context.Context, raw *api.Raw, file io.ReadSeeker, hash []byte, header http.Header) (*huma.StreamResponse, error) {
	header.Set("ETag", `"`+hex.EncodeToString(hash)+`"`)
	header.Set("Cache-Control", "private, no-cache") // a browser asks before each use, so access is checked each time
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("X-Accel-Buffering", "no")
	header.Set(gzhttp.HeaderNoCompression, "1") // which would break lengths and ranges

	request := raw.Request()
	if strings.Contains(request.Header.Get("Range"), ",") {
		request.Header.Del("Range") // a thousand tiny ranges would each fetch a chunk
	}
	reply := &heldReply{TimedReply: raw.Download(longestTransfer), header: header}
	source := &watchedFile{ReadSeeker: file}
	http.ServeContent(reply, request, "", time.Time{}, source)

	switch {
	case source.failure != nil && reply.Begun():
		_ = h.problemFor(ctx, api.TraceOf(ctx).Operation, source.failure) // logs it
		panic(http.ErrAbortHandler)                                       // so that half a file does not pass for a whole one
	case source.failure != nil:
		return nil, source.failure
	case reply.status == http.StatusRequestedRangeNotSatisfiable:
		reply.TimedReply.Header().Set("Content-Range", header.Get("Content-Range"))
		return nil, api.NewProblem(reply.status, "bad_range", "The range is malformed, or lies beyond the end of the file.")
	}
	reply.begin()
	return api.Written(), nil
}

// A heldReply keeps back its status and headers until its first byte, so that a store that is down can be reported as such.
type heldReply struct {
	*api.TimedReply

	header http.Header
	status int
}

func (r *heldReply) Header() http.Header    { return r.header }
func (r *heldReply) WriteHeader(status int) { r.status = status }

func (r *heldReply) Write(text []byte) (int, error) {
	if r.status == http.StatusRequestedRangeNotSatisfiable {
		return len(text), nil // a problem takes the place of this plain text
	}
	r.begin()
	return r.TimedReply.Write(text)
}

func (r *heldReply) begin() {
	if !r.Begun() {
		maps.Copy(r.TimedReply.Header(), r.header)
		r.TimedReply.WriteHeader(r.status)
	}
}

// watchedFile keeps the error that http.ServeContent would swallow.
type watchedFile struct {
	io.ReadSeeker

	failure error
}

func (f *watchedFile) Read(buffer []byte) (int, error) {
	n, err := f.ReadSeeker.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		f.failure = err
	}
	return n, err
}
