package transfer

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/imaging"
	"example.com/laneway/internal/transfer/draft"
)

// A storedFile is an attachment's bytes, unpacked into the file store. What it is comes from those, and never from the archive.
type storedFile struct {
	id int64
	imaging.Info
}

// storeFiles runs before the import's transaction. It returns the files by their indexes in the draft, even with an error.
func (i Importer) storeFiles(ctx context.Context, file parsed, tell func(ImportProgress)) (map[int]storedFile, error) {
	stored := make(map[int]storedFile, len(file.present))
	for _, index := range file.present {
		tell(ImportProgress{Total: len(file.board.Cards), FilesDone: len(stored), FilesTotal: len(file.present)})
		attachment := file.board.Attachments[index]
		content, err := attachment.Content.Open()
		if err != nil {
			return stored, err
		}
		put, err := i.Files.Put(ctx, content, attachment.Size)
		if _ = content.Close(); err != nil {
			return stored, err
		}
		info, err := i.inspect(ctx, put.ID)
		if stored[index] = (storedFile{put.ID, info}); err != nil {
			return stored, err
		}
	}
	return stored, nil
}

// inspect treats an image that is too large to show as a plain file.
func (i Importer) inspect(ctx context.Context, id int64) (imaging.Info, error) {
	file, err := i.Files.Open(ctx, id)
	if err != nil {
		return imaging.Info{}, err
	}
	defer file.Close()
	info, err := imaging.Inspect(file)
	if errors.Is(err, imaging.ErrTooLarge) {
		return imaging.Info{MediaType: "application/octet-stream"}, nil
	}
	return info, err
}

// drawAttachmentIDs comes before any text is written, since texts link to attachments by id.
func (l *loader) drawAttachmentIDs(ctx context.Context) error {
	ids, err := l.q.ImportDrawAttachmentIDs(ctx, int32(len(l.files)))
	if err != nil {
		return err
	}
	l.attachmentIDs = make(map[int]int64, len(ids))
	for i, index := range slices.Sorted(maps.Keys(l.files)) {
		l.attachmentIDs[index] = ids[i]
	}
	return nil
}

// withIDs points a link at nothing if its file did not come, since here its number would be some other board's file.
func (l *loader) withIDs(text string) string {
	return draft.Relink(text, func(place int64) int64 { return l.attachmentIDs[int(place)-1] })
}

func (l *loader) attachments(ctx context.Context) (err error) {
	if len(l.files) == 0 {
		return nil
	}
	for indexes := range slices.Chunk(slices.Sorted(maps.Keys(l.files)), cardsInBatch) {
		copyRows(ctx, &err, l.q.ImportAttachments, api.Map(indexes, l.attachmentRow))
	}
	if err != nil {
		return err
	}
	return l.q.ImportCommentFiles(ctx, api.Map(slices.Collect(maps.Keys(l.files)), func(index int) int64 { return l.attachmentIDs[index] }))
}

func (l *loader) attachmentRow(index int) dbgen.ImportAttachmentsParams {
	attachment, file := l.board.Attachments[index], l.files[index]
	row := dbgen.ImportAttachmentsParams{
		ID: l.attachmentIDs[index], BoardID: l.boardID,
		CardID: idAt(l.cardIDs, attachment.Card), NoteID: idAt(l.noteIDs, attachment.Note), TakenCardID: idAt(l.formerCardIDs, attachment.FormerCard),
		FileID: file.id, Name: api.FileName(attachment.Name), MediaType: file.MediaType, Size: attachment.Size,
		Width: api.OrNull(int32(file.Width)), Height: api.OrNull(int32(file.Height)), IsCover: attachment.Cover && file.Width > 0,
		CreatedBy: api.OrNull(attachment.By.UserID), CreatedByName: api.OrNull(attachment.By.Name), CreatedAt: attachment.CreatedAt,
	}
	if attachment.InComment {
		row.DraftedAt = new(time.Now())
	}
	return row
}

func idAt(ids []int64, index *int) *int64 {
	if index == nil {
		return nil
	}
	return &ids[*index]
}
