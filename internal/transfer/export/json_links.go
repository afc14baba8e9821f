package export

import (
	"cmp"
	"context"
	"slices"

	"example.com/laneway/internal/transfer/native"
)

// addLinks leaves out links to other boards, as a file says nothing of them.
func (w *jsonWriter) addLinks(ctx context.Context, ids []int64, byID map[int64]*native.Card) error {
	links, err := w.q.ExportLinks(ctx, ids)
	for _, link := range links {
		if number := w.numbers[link.OtherID]; number != 0 {
			byID[link.CardID].Links = append(byID[link.CardID].Links, native.Link{Kind: link.Kind, Card: number})
		}
	}
	for _, card := range byID {
		slices.SortFunc(card.Links, func(a, b native.Link) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Card, b.Card)) })
	}
	return err
}
