package transfer

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/draft"
)

func (l *loader) views(ctx context.Context) error {
	if len(l.board.Views) == 0 {
		return nil
	}
	fields, err := l.q.FieldList(ctx, l.boardID)
	if err != nil {
		return err
	}
	fromPlace := func(id, place int64) (int64, int64) { return place, id }
	ids := api.ViewIDs{
		Labels:  api.MapIDs(api.Map(l.board.FittedLabels, func(index int) int64 { return l.labelIDs[index] }), fromPlace),
		Columns: api.MapIDs(l.columnIDs, fromPlace),
		Parents: l.idOfNumber,
	}
	ids.MapFields(fields, fromPlace)

	for _, view := range l.board.Views {
		// Someone who is only a name here becomes user 0, so that the view says that it is incomplete.
		ids.Members = api.MapIDs(api.Map(view.People, func(p draft.Person) int64 { return p.UserID }), fromPlace)
		settings, _ := view.Settings.Map(ids)
		_, err := l.q.ViewCreate(ctx, dbgen.ViewCreateParams{Actor: l.owner, BoardID: &l.boardID, Name: view.Name, Settings: api.JSON(settings), Shared: true})
		if err != nil {
			return err
		}
	}
	return nil
}
