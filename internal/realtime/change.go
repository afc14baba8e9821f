package realtime

import "slices"

// maxChangedIDs is as many as one request for cards by id may name.
const maxChangedIDs = 200

// A change is what took a board from one revision to a later one.
// The zero change is no change.
type change struct {
	from, rev              int64
	cards, notes, canvases []int64 // ascending
	reload                 bool    // we cannot say what changed: too much, the board itself, or a missed signal
}

// followedBy merges the next change into this one, so that a room's pending work stays bounded.
func (c change) followedBy(next change) change {
	if c.rev != 0 {
		next.reload = next.reload || c.reload || next.from != c.rev
		next.from, next.rev = c.from, max(c.rev, next.rev)
	}
	next.cards, next.notes, next.canvases = union(c.cards, next.cards), union(c.notes, next.notes), union(c.canvases, next.canvases)
	if next.reload || max(len(next.cards), len(next.notes), len(next.canvases)) > maxChangedIDs {
		return change{from: next.from, rev: next.rev, reload: true}
	}
	return next
}

// union is never nil, so it is never null in a frame.
func union(a, b []int64) []int64 {
	ids := append(append(make([]int64, 0, len(a)+len(b)), a...), b...)
	slices.Sort(ids)
	return slices.Compact(ids)
}
