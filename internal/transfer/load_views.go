package transfer

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

func (l *loader) views(ctx context.Context) error {
	if len(l.board.Views) == 0 {
		return nil
	}
	toIDs, err := l.fromPlaces(ctx)
	if err != nil {
		return err
	}
	for _, view := range l.board.Views {
		toIDs.User = userAt(view.People)
		settings := toIDs.View(view.Settings)
		_, err := l.q.ViewCreate(ctx, dbgen.ViewCreateParams{Actor: l.owner, BoardID: &l.boardID, Name: view.Name, Settings: api.JSON(settings), Shared: true})
		if err != nil {
			return err
		}
	}
	return nil
}
