package export

import (
	"context"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/native"
)

// listAttachments must come before any text is written, since texts link to attachments by their places.
func (w *jsonWriter) listAttachments(ctx context.Context) (err error) {
	w.Attachments, err = w.q.ExportAttachments(ctx, dbgen.ExportAttachmentsParams{BoardID: w.id, Exporter: w.exporter})
	if w.isCopy() {
		w.keepCopiedAttachments()
	}
	w.attachmentPlaces = places(w.Attachments, func(a dbgen.ExportAttachmentsRow) int64 { return a.ID })
	return err
}

func (w *jsonWriter) withPlaces(text string) string {
	return draft.Relink(text, func(id int64) int64 { return int64(w.attachmentPlaces[id]) })
}

func (w *jsonWriter) writeAttachments(context.Context) error {
	for _, a := range w.Attachments {
		err := w.add(native.Attachment{
			Card: a.CardNumber, Note: w.notePlaces[a.NoteID], Name: a.Name, Size: a.Size, InComment: a.InComment, Cover: a.IsCover,
			By: w.person(a.CreatedBy, a.CreatedByName), CreatedAt: a.CreatedAt,
		})
		if err != nil {
			return err
		}
	}
	return nil
}
