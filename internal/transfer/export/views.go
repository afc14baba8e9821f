package export

import (
	"context"
	"encoding/json"
	"strconv"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/native"
)

func (w *jsonWriter) writeViews(context.Context) error {
	toPlace := func(id, place int64) (int64, int64) { return id, place }
	ids := api.ViewIDs{
		Labels:  api.MapIDs(api.Map(w.labels, func(l dbgen.ExportLabelsRow) int64 { return l.ID }), toPlace),
		Columns: api.MapIDs(api.Map(w.columns, func(c dbgen.ExportColumnsRow) int64 { return c.ID }), toPlace),
		Parents: w.numbers,
	}
	ids.MapFields(w.fields, toPlace)

	for _, row := range w.views {
		view := native.View{Name: row.Name}
		if err := json.Unmarshal(row.Settings, &view.Settings); err != nil {
			return err
		}
		ids.Members = map[int64]int64{}
		for _, assignee := range view.Settings.Assignees {
			id, _ := strconv.ParseInt(string(assignee), 10, 64)
			if name, isMember := w.members[id]; isMember {
				view.People = append(view.People, w.person(&id, name))
				ids.Members[id] = int64(len(view.People))
			}
		}
		view.Settings, _ = view.Settings.Map(ids)
		if err := w.add(view); err != nil {
			return err
		}
	}
	return nil
}
