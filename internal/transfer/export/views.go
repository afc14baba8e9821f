package export

import (
	"context"
	"encoding/json"

	"example.com/laneway/internal/transfer/native"
)

func (w *jsonWriter) writeViews(context.Context) error {
	toPlaces := w.toPlaces()
	for _, row := range w.views {
		view := native.View{Name: row.Name}
		if err := json.Unmarshal(row.Settings, &view.Settings); err != nil {
			return err
		}
		toPlaces.User = w.placeAmong(&view.People)
		view.Settings = toPlaces.View(view.Settings)
		if err := w.add(view); err != nil {
			return err
		}
	}
	return nil
}
