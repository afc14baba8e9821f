package transfer

import (
	"context"
	"crypto/sha256"
	"io"
	"net/http"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/archive"
	"example.com/laneway/internal/transfer/draft"
)

const (
	longestTransfer = 10 * time.Minute

	archiveType     = "application/zip"
	maxArchiveBytes = 1 << 30
	longestArchive  = 2 * time.Hour
)

var errArchiveTooLarge = api.NewProblem(http.StatusRequestEntityTooLarge, "too_large",
	"The archive is larger than 1 GiB, which is the most that can be uploaded. An administrator can import it with the command `laneway import`.")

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
		Description: "The body is the file, of at most 200 MB, with any Content-Type: an export of Laneway or of another tool, " +
			"or any spreadsheet. A zip archive may have 1 GiB, if it is sent as application/zip. " +
			"The caller owns the new board. An import that fails leaves nothing behind.",
	}), func(ctx context.Context, in *uploadInput) (*api.Reply[ImportReport], error) {
		return api.Answer(h.upload(ctx, in, func(ImportProgress) {}))
	})
	h.registerStream(to)
}

func (h handlers) upload(ctx context.Context, in *uploadInput, tell func(ImportProgress)) (report ImportReport, err error) {
	err = h.receive(ctx, in.Raw, func(file *io.SectionReader) error {
		hash := sha256.New()
		if _, err := io.Copy(hash, io.NewSectionReader(file, 0, file.Size())); err != nil {
			return err
		}
		request := importRequest{in.Idempotent, in.Options, hash.Sum(nil)}
		report, err = h.importer.Import(api.WithKey(ctx, request), api.UserID(ctx), file, in.Options, tell)
		return err
	})
	return report, err
}

// receive stores the whole file, then waits for an import slot, and holds that while use runs.
func (h handlers) receive(ctx context.Context, raw api.Raw, use func(*io.SectionReader) error) error {
	if err := api.RefuseGuest(ctx, h.db.Queries, "import boards"); err != nil {
		return err
	}
	maxBytes, tooLarge, longest := int64(draft.MaxFileBytes), errTooLarge, longestTransfer
	if raw.Request().Header.Get("Content-Type") == archiveType {
		maxBytes, tooLarge, longest = maxArchiveBytes, errArchiveTooLarge, longestArchive
	}
	body, err := raw.Upload(maxBytes, tooLarge, longest)
	if err != nil {
		return err
	}
	return h.limits.spoolUpload(ctx, body, func(file *io.SectionReader) error {
		size := file.Size()
		if archive.Is(file) {
			size = draft.MaxFileBytes // which a small one can unpack to
		}
		release, err := h.limits.startImport(ctx, size)
		if err != nil {
			return err
		}
		defer release()
		return use(file)
	})
}
