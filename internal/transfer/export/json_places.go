package export

import (
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/native"
)

// toPlaces is for the ids in rules and views. Each of those lists its own people, so User is left to set.
func (w *jsonWriter) toPlaces() api.IDMap {
	m := api.NewIDMap(api.ToPlaces, api.BoardIDs{
		Columns:   api.Map(w.columns, func(c dbgen.ExportColumnsRow) int64 { return c.ID }),
		Labels:    api.Map(w.labels, func(l dbgen.ExportLabelsRow) int64 { return l.ID }),
		Templates: api.Map(w.templates, func(t dbgen.CardTemplateSummary) int64 { return t.ID }),
		Fields:    w.fields,
	})
	m.Card = func(id int64) int64 { return w.numbers[id] }
	return m
}

// placeAmong gives a member's place among people, and adds them if they have none.
func (w *jsonWriter) placeAmong(people *[]native.Person) func(id int64) int64 {
	return func(id int64) int64 {
		name, isMember := w.members[id]
		person := w.person(&id, name)
		if isMember && !slices.Contains(*people, person) {
			*people = append(*people, person)
		}
		return int64(slices.Index(*people, person) + 1)
	}
}
