package export

import (
	"context"
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/native"
)

func (w *jsonWriter) writeRules(context.Context) error {
	toPlaces := api.IDMap{
		Columns: widen(w.columnPlaces), Labels: widen(w.labelPlaces), Templates: widen(w.templatePlaces), Cards: w.numbers,
		Fields: widen(places(w.fields, func(f dbgen.FieldSummary) int64 { return f.ID })), Options: map[int64]map[int64]int64{},
	}
	for _, field := range w.fields {
		if len(field.OptionIDs) > 0 {
			toPlaces.Options[field.ID] = widen(places(field.OptionIDs, func(id int64) int64 { return id }))
		}
	}
	for _, row := range w.rules {
		sentence, err := api.NewRuleSentence(row)
		if err != nil {
			return err
		}
		rule := native.Rule{Name: row.Name}
		toPlaces.User = func(id int64) int64 {
			name, isMember := w.members[id]
			if person := w.person(&id, name); isMember && !slices.Contains(rule.People, person) {
				rule.People = append(rule.People, person)
			}
			return int64(slices.Index(rule.People, w.person(&id, name)) + 1)
		}
		rule.RuleSentence = toPlaces.Rule(sentence)
		if err := w.add(rule); err != nil {
			return err
		}
	}
	return nil
}

func widen(places map[int64]int) map[int64]int64 {
	wide := make(map[int64]int64, len(places))
	for id, place := range places {
		wide[id] = int64(place)
	}
	return wide
}
