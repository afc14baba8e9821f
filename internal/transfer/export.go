package transfer

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"mime"
	"net/http"
	"regexp"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/export"
)

type exportInput struct {
	api.Raw
	api.Filter

	ID     int64    `path:"id"`
	Format string   `query:"format" enum:"json,zip,csv,stages" default:"json"`
	Sort   api.Sort `query:"sort" doc:"With this or a filter, csv and stages have only the cards that the board shows, and none that is archived"`
}

func (in *exportInput) isView() bool { return in.Sort != "" || string(api.JSON(in.Filter)) != "{}" }

var exportFormats = map[string]struct {
	contentType, ending string
	write               func(*export.Board, context.Context, io.Writer) error
}{
	"json":   {"application/json", ".json", (*export.Board).JSON},
	"zip":    {archiveType, ".zip", (*export.Board).JSON},
	"csv":    {"text/csv; charset=utf-8", ".csv", (*export.Board).CSV},
	"stages": {"text/csv; charset=utf-8", " stages.csv", (*export.Board).Stages},
}

func (h handlers) registerExport(to *api.API) {
	api.Register(to, "GET /boards/{id}/export", api.Doc{
		ID: "exportBoard", Tag: tag, Summary: "Export a board", Streams: true, Errors: []int{http.StatusForbidden},
		Description: "json is the whole board but for the bytes of its files, zip is that with the files, csv a row for each card, " +
			"and stages the day on which each card reached each column. " +
			"Each is read from one snapshot, and can be imported again.",
		Responses: map[string]*huma.Response{"200": {
			Description: "The file", Content: map[string]*huma.MediaType{
				"application/json": api.AnyBytes(), archiveType: api.AnyBytes(), "text/csv": api.AnyBytes(),
			},
		}},
	}, h.export)
}

func (h handlers) export(ctx context.Context, in *exportInput) (*huma.StreamResponse, error) {
	if _, err := api.RequireBoard(ctx, h.db.Queries, in.ID); err != nil {
		return nil, err
	}
	if err := api.RefuseGuest(ctx, h.db.Queries, "export boards"); err != nil {
		return nil, err
	}
	if in.isView() && (in.Format == "json" || in.Format == "zip") {
		return nil, api.Invalid("A filter or a sort goes with the format csv or stages. The others hold the whole board.")
	}
	var err error
	reply := in.Download(longestTransfer)
	if in.Format == "zip" {
		reply = in.Download(longestArchive)
		err = h.sendArchive(ctx, in, reply)
	} else {
		_, err = h.sendBoard(ctx, in, reply, &reply.LateHeader)
	}
	if err != nil && reply.Begun() {
		_ = h.problemFor(ctx, "exportBoard", err) // logs it
		panic(http.ErrAbortHandler)               // so that half a file does not pass for a whole one
	}
	return api.Written(), err
}

// sendBoard sets header before it writes anything, and returns the attachments that it has listed.
func (h handlers) sendBoard(ctx context.Context, in *exportInput, to io.Writer, header *http.Header) (listed []dbgen.ExportAttachmentsRow, err error) {
	err = h.limits.spoolDownload(ctx, to, func(ctx context.Context, file io.Writer) (err error) {
		listed, err = h.writeExport(ctx, in, file, header)
		return err
	})
	return listed, err
}

func (h handlers) writeExport(ctx context.Context, in *exportInput, file io.Writer, header *http.Header) ([]dbgen.ExportAttachmentsRow, error) {
	format := exportFormats[in.Format]
	return postgres.ReadLong(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) ([]dbgen.ExportAttachmentsRow, error) {
		if _, err := api.RequireBoard(ctx, q, in.ID); err != nil {
			return nil, err
		}
		board, err := export.Open(ctx, q, in.ID, api.UserID(ctx))
		if err == nil && in.isView() {
			err = board.KeepView(ctx, in.Filter, in.Sort)
		}
		if err != nil {
			return nil, err
		}
		*header = http.Header{
			"Content-Type":        {format.contentType},
			"Content-Disposition": {mime.FormatMediaType("attachment", map[string]string{"filename": fileName(board.Name) + format.ending})},
		}
		buffered := bufio.NewWriterSize(file, 64<<10)
		if err := format.write(board, ctx, buffered); err != nil {
			return nil, err
		}
		return board.Attachments, buffered.Flush()
	})
}

var unsafeInFileName = regexp.MustCompile(`[^\pL\pM\pN_-]+`)

func fileName(board string) string {
	return cmp.Or(strings.TrimSpace(unsafeInFileName.ReplaceAllString(draft.Shorten(board, 60), " ")), "board")
}
