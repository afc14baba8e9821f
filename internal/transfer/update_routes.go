package transfer

import (
	"context"
	"io"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type updateInput struct {
	api.PathID
	Options
	api.Raw
}

func (h handlers) registerUpdate(to *api.API) {
	api.Register(to, "POST /boards/{id}/imports", takingFile(api.Doc{
		ID: "updateBoardFromFile", Summary: "Import a newer export into a board", NoKey: true,
		Description: "For owners. Adds the file's new cards, and makes the changes that it shows since the board's last import, " +
			"except to what has been changed here too. It deletes no card, and sets off no rule. Options default to the last import's, " +
			"and name is refused. Cards are written a few at a time, so repeat a request that was cut off.",
	}), func(ctx context.Context, in *updateInput) (*api.Reply[ImportReport], error) {
		return api.Answer(h.update(ctx, in, func(ImportProgress) {}))
	})

	const id = "updateBoardFromFileWithProgress"
	api.Register(to, "POST /boards/{id}/imports/stream", takingFile(api.Doc{
		ID: id, Summary: "Import a newer export, and hear how far it has come", NoKey: true,
		Description: "Like updateBoardFromFile, with the reply of importBoardWithProgress. Hanging up stops it, and keeps what has been written.",
		Responses:   eventLines(to),
	}), func(ctx context.Context, in *updateInput) (*huma.StreamResponse, error) {
		return h.stream(ctx, id, in.Raw, func(tell func(ImportProgress)) (ImportReport, error) { return h.update(ctx, in, tell) })
	})

	api.Register(to, "POST /boards/{id}/imports/preview", takingFile(api.Doc{
		ID: "previewBoardUpdate", Summary: "See what a newer export would change", NoKey: true,
		Description: "Takes the same file and options as updateBoardFromFile, and writes nothing.",
	}), func(ctx context.Context, in *updateInput) (*api.Reply[ImportPreview], error) {
		var preview ImportPreview
		err := h.receiveFor(ctx, in, func(file *io.SectionReader) (err error) {
			preview, err = h.importer.PreviewUpdate(ctx, api.UserID(ctx), in.ID, file, in.Options)
			return err
		})
		return api.Answer(preview, err)
	})
}

func (h handlers) update(ctx context.Context, in *updateInput, tell func(ImportProgress)) (report ImportReport, err error) {
	err = h.receiveFor(ctx, in, func(file *io.SectionReader) error {
		report, err = h.importer.Update(ctx, api.UserID(ctx), in.ID, file, in.Options, tell)
		return err
	})
	return report, err
}

// receiveFor refuses all but the board's owners before the file is sent.
func (h handlers) receiveFor(ctx context.Context, in *updateInput, use func(*io.SectionReader) error) error {
	_, err := postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (none struct{}, err error) {
		return none, q.ReimportAuthorize(ctx, dbgen.ReimportAuthorizeParams{Actor: api.UserID(ctx), BoardID: in.ID})
	})
	if err != nil {
		return err
	}
	return h.receive(ctx, in.Raw, use)
}
