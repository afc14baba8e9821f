package transfer

import (
	"context"

	"example.com/laneway/internal/dbgen"
)

const reactionsInBatch = 5000

func (l *loader) reactions(ctx context.Context) error {
	var rows dbgen.ReactionImportParams
	for i, card := range l.board.Cards {
		for place, comment := range card.Comments {
			for _, reaction := range comment.Reactions {
				rows.CardIDs, rows.Places = append(rows.CardIDs, l.cardIDs[i]), append(rows.Places, int32(place+1))
				rows.UserIDs, rows.Names = append(rows.UserIDs, reaction.By.UserID), append(rows.Names, reaction.By.Name)
				rows.Emoji = append(rows.Emoji, reaction.Emoji)
			}
		}
		if len(rows.CardIDs) >= reactionsInBatch {
			if err := l.q.ReactionImport(ctx, rows); err != nil {
				return err
			}
			rows = dbgen.ReactionImportParams{}
		}
	}
	return l.q.ReactionImport(ctx, rows)
}
