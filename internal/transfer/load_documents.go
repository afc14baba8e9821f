package transfer

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/draft"
)

func (l *loader) notes(ctx context.Context) error {
	for _, note := range l.board.Notes {
		id, err := l.q.ImportNote(ctx, dbgen.ImportNoteParams{
			BoardID: l.boardID, Title: note.Title, Body: l.withIDs(note.Body), Version: max(note.Version, 1), ArchivedAt: note.ArchivedAt,
			SavedBy: api.OrNull(note.By.UserID), SavedByName: api.OrNull(note.By.Name), SavedAt: *note.At,
		})
		l.noteIDs = append(l.noteIDs, id)
		links := make([]dbgen.ImportCardNotesParams, len(note.Cards))
		for i, card := range note.Cards {
			links[i] = dbgen.ImportCardNotesParams{BoardID: l.boardID, CardID: l.cardIDs[card], NoteID: id}
		}
		copyRows(ctx, &err, l.q.ImportCardNotes, links)
		copyRows(ctx, &err, l.q.ImportRevisions, revisionRows(dbgen.ImportRevisionsParams{NoteID: &id}, note.Revisions, l.withIDs))
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) canvases(ctx context.Context) error {
	withIDs := func(scene string) ([]byte, error) {
		return draft.Renumber([]byte(scene), func(number int64) int64 { return l.idOfNumber[number] })
	}
	for _, canvas := range l.board.Canvases {
		scene, err := withIDs(canvas.Body)
		if err != nil {
			return err
		}
		var id int64
		revisions := revisionRows(dbgen.ImportRevisionsParams{CanvasID: &id}, canvas.Revisions, func(scene string) string { return scene })
		for i := range revisions {
			earlier, err := withIDs(revisions[i].Body)
			if err != nil {
				return err
			}
			revisions[i].Body = string(earlier)
		}
		id, err = l.q.ImportCanvas(ctx, dbgen.ImportCanvasParams{
			BoardID: l.boardID, Title: canvas.Title, Scene: scene, Version: max(canvas.Version, 1), ArchivedAt: canvas.ArchivedAt,
			SavedBy: api.OrNull(canvas.By.UserID), SavedByName: api.OrNull(canvas.By.Name), SavedAt: *canvas.At,
		})
		if copyRows(ctx, &err, l.q.ImportRevisions, revisions); err != nil {
			return err
		}
	}
	return nil
}
