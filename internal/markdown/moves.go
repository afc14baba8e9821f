package markdown

import "slices"

// Moves are followed by stem, so that ticking a task does not hide its move.

// rewrite is a region, or a part of a clash, in which a side does more than tick or respell.
type rewrite struct {
	at   int
	part *region
}

// rewrites lists, for each stem, the rewrites that hold it.
func rewrites(regions []region) map[string][]rewrite {
	byStem := map[string][]rewrite{}
	for i := range regions {
		parts := partsAt(regions, i)
		for j, part := range parts {
			if slices.EqualFunc(part.base, part.mine, sameStem) && slices.EqualFunc(part.base, part.theirs, sameStem) {
				continue
			}
			for _, b := range part.blocks() {
				byStem[b.stem] = append(byStem[b.stem], rewrite{i, &parts[j]})
			}
		}
	}
	return byStem
}

func (r region) blocks() []*block { return slices.Concat(r.base, r.mine, r.theirs) }

// tie involves every place that one of the stems left or reached, and likewise for the other blocks
// in those places. Each stretch that it returns must become one clash, so that keeping one side
// neither doubles nor drops a block.
func tie(regions []region, stems []string) (tied []stretch) {
	if len(stems) == 0 {
		return nil
	}
	byStem, seen := rewrites(regions), map[*region]bool{}
	for _, stem := range stems {
		s := stretch{first: len(regions)}
		for queue := []string{stem}; len(queue) > 0; queue = queue[1:] {
			for _, r := range byStem[queue[0]] {
				if seen[r.part] {
					continue
				}
				seen[r.part], r.part.involved = true, true
				s = stretch{min(s.first, r.at), max(s.last, r.at)}
				for _, b := range r.part.blocks() {
					queue = append(queue, b.stem)
				}
			}
			delete(byStem, queue[0])
		}
		if s.first <= s.last {
			tied = append(tied, s)
		}
	}
	return tied
}

// A tally counts the blocks with one stem.
type tally struct {
	base   int
	sides  [2]int
	merged int // outside clashes
}

// tallies counts the stems that a side added or removed anywhere.
func tallies(regions []region) map[string]*tally {
	byStem := map[string]*tally{}
	for stem := range rewrites(regions) {
		byStem[stem] = new(tally)
	}
	count := func(blocks []*block, add func(*tally)) {
		for _, b := range blocks {
			if t := byStem[b.stem]; t != nil {
				add(t)
			}
		}
	}
	for _, r := range regions {
		count(r.base, func(t *tally) { t.base++ })
		count(r.mine, func(t *tally) { t.sides[0]++ })
		count(r.theirs, func(t *tally) { t.sides[1]++ })
		count(r.merged, func(t *tally) { t.merged++ })
	}
	return byStem
}

// doubledStems finds the blocks that would be doubled, because each side moved them somewhere else.
func doubledStems(regions []region) (stems []string) {
	for stem, t := range tallies(regions) {
		// Beyond what either side has, and what they added between them.
		if t.merged > max(t.sides[0], t.sides[1], t.sides[0]+t.sides[1]-t.base) {
			stems = append(stems, stem)
		}
	}
	return stems
}
