package realtime

import "slices"

// maxChangedCards is as many as one request for cards by id may name.
const maxChangedCards = 200

// A change is what took a board from one revision to a later one.
// The zero change is no change.
type change struct {
	from, rev int64
	cards     []int64 // ascending; meaningless if reload
	reload    bool    // we cannot say which cards: too many, the board itself, or a missed signal
}

// followedBy merges the next signal in, so what waits for a room stays bounded.
func (c change) followedBy(next change) change {
	if c.rev != 0 {
		next.reload = next.reload || c.reload || next.from != c.rev
		next.from, next.rev = c.from, max(c.rev, next.rev)
	}
	next.cards = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.cards, next.cards))))
	if next.reload || len(next.cards) > maxChangedCards {
		next.cards, next.reload = nil, true
	}
	return next
}
