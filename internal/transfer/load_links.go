package transfer

import (
	"context"

	"example.com/laneway/internal/dbgen"
)

func (l *loader) links(ctx context.Context) error {
	links := dbgen.ImportLinksParams{BoardID: l.boardID}
	for i := range l.board.Cards {
		for _, link := range l.board.Cards[i].Links {
			links.CardIDs = append(links.CardIDs, l.cardIDs[i])
			links.Kinds = append(links.Kinds, string(link.Kind))
			links.OtherIDs = append(links.OtherIDs, l.cardIDs[*link.Other])
		}
	}
	return l.q.ImportLinks(ctx, links)
}
