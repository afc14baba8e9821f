package draft

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/laneway/internal/markdown"
)

// Check finds what the database would refuse in a board, after Fit. Any error is a bug in the reader that made the
// board, so every reader is fuzzed against it.
func (b *Board) Check() error {
	numbers := map[int64]bool{0: true}
	for i, card := range b.Cards {
		text := card.Key + card.Title + card.Description
		if numbers[card.Number] || len(card.Visits) == 0 || card.Title == "" || strings.Contains(text, "\x00") || !utf8.ValidString(text) ||
			markdown.Check(card.Description) != nil || b.Depth(i) >= maxLevels {
			return fmt.Errorf("the card cannot be stored: %+v", card)
		}
		numbers[card.Number] = true
		free := &card.Visits[0].EnteredAt
		for _, visit := range card.Visits {
			if free == nil || visit.EnteredAt.Before(*free) || visit.LeftAt != nil && visit.LeftAt.Before(visit.EnteredAt) ||
				visit.Column < 0 || visit.Column >= len(b.Columns) {
				return fmt.Errorf("the visits cannot be stored: %+v", card)
			}
			free = visit.LeftAt
		}
	}
	return nil
}
