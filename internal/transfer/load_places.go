package transfer

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/draft"
)

// fromPlaces is for the places in rules and views. Each of those lists its own people, so User is left to set.
func (l *loader) fromPlaces(ctx context.Context) (api.IDMap, error) {
	fields, err := l.q.FieldList(ctx, l.boardID)
	m := api.NewIDMap(api.FromPlaces, api.BoardIDs{
		Columns: l.columnIDs, Templates: l.templateIDs, Fields: fields,
		Labels: api.Map(l.board.FittedLabels, func(i int) int64 { return l.labelIDs[i] }),
	})
	m.Card = func(number int64) int64 { return l.idOfNumber[number] }
	return m, err
}

// userAt gives 0 for someone who is only a name here.
func userAt(people []draft.Person) func(place int64) int64 {
	return api.FromPlaces.Over(api.Map(people, func(p draft.Person) int64 { return p.UserID }))
}
