package markdown

// Two blocks can have several places between them: the end of a nested list, the end of the list
// around it, the text under that, and the start of the next list. A level says which of these a
// block takes. Higher levels come first in the text.
const (
	levelStartsList = iota // a new first item for a list that was there
	levelAlone
	levelContinues // a further row or item
	levelsPerDepth
)

func (b *block) level() int {
	level := levelAlone
	switch {
	case b.kind == kindRow, b.kind == kindItem && !b.item.first:
		level = levelContinues
	case b.kind == kindItem && b.item.list.inBase:
		level = levelStartsList
	}
	return b.depth*levelsPerDepth + level
}

// firstRun returns the first block, and those after it up to the next of a lower level.
func firstRun(blocks []*block) []*block {
	for i, b := range blocks {
		if b.level() < blocks[0].level() {
			return blocks[:i]
		}
	}
	return blocks
}

// innermostRuns returns the first run of whichever starts at the higher level, or of both on a tie.
func innermostRuns(a, b []*block) (ofA, ofB []*block) {
	if len(a) > 0 && (len(b) == 0 || a[0].level() >= b[0].level()) {
		ofA = firstRun(a)
	}
	if len(b) > 0 && (len(a) == 0 || b[0].level() >= a[0].level()) {
		ofB = firstRun(b)
	}
	return ofA, ofB
}

// interleave returns a and then b, level by level, so that no paragraph of a's separates b's rows from their table.
func interleave(a, b []*block) (both []*block) {
	for len(a)+len(b) > 0 {
		ofA, ofB := innermostRuns(a, b)
		both, a, b = append(append(both, ofA...), ofB...), a[len(ofA):], b[len(ofB):]
	}
	return both
}
