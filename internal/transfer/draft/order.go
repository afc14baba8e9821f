package draft

// Reorder puts the cards in the order of these indexes, and mends their references to each other.
// Nothing else may refer to them yet.
func (b *Board) Reorder(order []int) {
	places := make([]int, len(order))
	for place, card := range order {
		places[card] = place
	}
	for i := range b.Cards {
		card := &b.Cards[i]
		if card.Parent != nil {
			card.Parent = new(places[*card.Parent])
		}
		for j, link := range card.Links {
			if link.Other != nil {
				card.Links[j].Other = new(places[*link.Other])
			}
		}
	}
	// In place, since the cards may be most of the memory in use.
	for i := range places {
		for places[i] != i {
			j := places[i]
			b.Cards[i], b.Cards[j], places[i], places[j] = b.Cards[j], b.Cards[i], places[j], j
		}
	}
}
