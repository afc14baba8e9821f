package transfer

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/draft"
)

// people comes before the cards, so that those of matched people are written once, with their assignees.
func (l *loader) people(ctx context.Context) (err error) {
	copyRows(ctx, &err, l.q.ImportPeople, api.Map(l.board.People, func(p draft.Participant) dbgen.ImportPeopleParams {
		return dbgen.ImportPeopleParams{BoardID: l.boardID, Name: p.Name, Email: p.Email, Username: p.Username, Comments: p.Comments, Actions: p.Actions}
	}))
	l.memberIDs = map[string]int64{}
	for _, person := range l.board.People {
		if err == nil && person.Match != (draft.Match{}) {
			l.memberIDs[person.Name], err = l.q.ImportedPersonMatch(ctx, dbgen.ImportedPersonMatchParams{
				Actor: l.owner, BoardID: l.boardID, Name: person.Name, UserID: api.OrNull(person.Match.UserID), Email: api.OrNull(person.Match.Email),
			})
		}
	}
	return err
}
