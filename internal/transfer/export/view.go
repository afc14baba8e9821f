package export

import (
	"context"
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

// KeepView leaves only the cards that the board shows under a filter, in the order of a sort.
func (b *Board) KeepView(ctx context.Context, filter api.Filter, sort api.Sort) error {
	inBoardOrder := sort == "" || sort == "manual"
	if inBoardOrder {
		sort = "key"
	}
	ids, err := b.q.ExportViewCardIDs(ctx, dbgen.ExportViewCardIDsParams{
		BoardID: b.id, UserID: b.exporter, Filter: api.JSON(filter), Sort: string(sort), Most: int32(len(b.cards)),
	})
	placeOf := places(ids, func(id int64) int64 { return id })
	b.cards = slices.DeleteFunc(b.cards, func(card listed) bool { return placeOf[card.ID] == 0 })
	if !inBoardOrder {
		slices.SortFunc(b.cards, func(one, other listed) int { return placeOf[one.ID] - placeOf[other.ID] })
	}
	return err
}
