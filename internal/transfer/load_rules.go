package transfer

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

// rules arrive paused, with the importer as their author.
func (l *loader) rules(ctx context.Context) error {
	toIDs, err := l.fromPlaces(ctx)
	if err != nil {
		return err
	}
	for _, rule := range l.board.Rules {
		toIDs.User = userAt(rule.People)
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
