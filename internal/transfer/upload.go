package transfer

import (
	"context"
	"crypto/sha256"
	"io"
	"net/http"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/draft"
)

const longestTransfer = 10 * time.Minute

type uploadInput struct {
	api.Idempotent
	Options
	api.Raw
}

// importRequest is what makes two imports the same, for their Idempotency-Key.
type importRequest struct {
	api.Idempotent
	Options

	FileHash []byte
}

func takingFile(doc api.Doc) api.Doc {
	doc.Tag = tag
	return doc.TakingFile()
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
func (h handlers) receive(ctx context.Context, raw api.Raw, use func(body io.Reader) error) error {
	if err := api.RefuseGuest(ctx, h.db.Queries, "import boards"); err != nil {
		return err
	}
	body, err := raw.Upload(draft.MaxFileBytes, errTooLarge, longestTransfer)
	if err != nil {
		return err
	}
	return h.limits.spoolUpload(ctx, body, func(file *io.SectionReader) error {
		release, err := h.limits.startImport(ctx, file.Size())
		if err != nil {
			return err
		}
		defer release()
		return use(file)
	})
}
