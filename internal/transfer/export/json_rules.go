package export

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/native"
)

func (w *jsonWriter) writeRules(context.Context) error {
	toPlaces := w.toPlaces()
	for _, row := range w.rules {
		sentence, err := api.NewRuleSentence(row)
		if err != nil {
			return err
		}
		rule := native.Rule{Name: row.Name}
		toPlaces.User = w.placeAmong(&rule.People)
		rule.RuleSentence = toPlaces.Rule(sentence)
		if err := w.add(rule); err != nil {
			return err
		}
	}
	return nil
}
