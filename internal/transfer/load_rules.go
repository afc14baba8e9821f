package transfer

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/draft"
)

// rules arrive paused, with the importer as their author.
func (l *loader) rules(ctx context.Context) error {
	fields, err := l.q.FieldList(ctx, l.boardID)
	if err != nil {
		return err
	}
	toIDs := api.IDMap{
		Labels:  byPlace(api.Map(l.board.FittedLabels, func(i int) int64 { return l.labelIDs[i] })),
		Columns: byPlace(l.columnIDs), Templates: byPlace(l.templateIDs), Cards: l.idOfNumber,
		Fields: byPlace(api.Map(fields, func(f dbgen.FieldSummary) int64 { return f.ID })), Options: map[int64]map[int64]int64{},
	}
	for i, field := range fields {
		if len(field.OptionIDs) > 0 {
			toIDs.Options[int64(i+1)] = byPlace(field.OptionIDs)
		}
	}
	for _, rule := range l.board.Rules {
		people := byPlace(api.Map(rule.People, func(p draft.Person) int64 { return p.UserID }))
		toIDs.User = func(place int64) int64 { return people[place] }
		sentence := toIDs.Rule(rule.RuleSentence)
		_, err := l.q.RuleCreate(ctx, dbgen.RuleCreateParams{
			Actor: l.owner, BoardID: l.boardID, Name: rule.Name, Paused: true,
			Trigger: api.JSON(sentence.When), Condition: api.JSON(sentence.Filter), Actions: api.JSON(sentence.Actions),
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func byPlace(ids []int64) map[int64]int64 {
	byPlace := make(map[int64]int64, len(ids))
	for i, id := range ids {
		byPlace[int64(i+1)] = id
	}
	return byPlace
}
