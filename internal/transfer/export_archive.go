package transfer

import (
	"context"
	"errors"
	"io"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/archive"
)

// sendArchive reads the files after the snapshot has ended, at the client's pace. They never change, so they still match it.
func (h handlers) sendArchive(ctx context.Context, in *exportInput, reply *api.TimedReply) error {
	if err := h.checkStorage(ctx, in.ID); err != nil {
		return err
	}
	zip := archive.NewWriter(reply)
	entry, err := zip.Board()
	if err != nil {
		return err
	}
	attachments, err := h.sendBoard(ctx, in, entry, &reply.LateHeader)
	if err != nil {
		return err
	}
	for i, attachment := range attachments {
		if err := h.sendFile(ctx, zip, i+1, attachment); err != nil {
			return err
		}
	}
	return zip.Close()
}

// checkStorage finds a bucket that is out of reach while the reply can still say so.
func (h handlers) checkStorage(ctx context.Context, boardID int64) error {
	id, err := h.db.ExportAnyFileInBucket(ctx, boardID)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	file, err := h.files.Open(ctx, id)
	if err != nil {
		return err
	}
	return file.Close()
}

func (h handlers) sendFile(ctx context.Context, zip *archive.Writer, place int, attachment dbgen.ExportAttachmentsRow) error {
	file, err := h.files.Open(ctx, attachment.FileID)
	if err != nil {
		return err
	}
	defer file.Close()
	entry, err := zip.File(place, attachment.Name, attachment.CreatedAt)
	if err == nil {
		_, err = io.Copy(entry, file)
	}
	return err
}
