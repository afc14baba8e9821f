package markdown

import "slices"

// A tally counts the blocks with one stem, so that ticking a task does not hide its move.
type tally struct {
	base, mine, theirs, merged int
	left, arrived              [2]bool // by side
}

// rivalMoves finds a block that would be doubled, because each side put it somewhere else. The
// stretch has both ends of every move in it, so that keeping one side neither doubles nor drops any.
func rivalMoves(regions []region) []stretch {
	tallies, doubled := tallyStems(regions), false
	for _, t := range tallies {
		// Beyond what either side has, and what they added between them.
		doubled = doubled || t.merged > max(t.mine, t.theirs, t.mine+t.theirs-t.base)
	}
	if !doubled {
		return nil
	}
	moved := func(b *block) bool {
		t := tallies[b.stem]
		return t.left[0] && t.arrived[0] || t.left[1] && t.arrived[1]
	}
	var ends []int
	for i, r := range regions {
		if (r.rewrites(r.mine) || r.rewrites(r.theirs)) && slices.ContainsFunc(slices.Concat(r.base, r.mine, r.theirs), moved) {
			ends = append(ends, i)
		}
	}
	if len(ends) == 0 {
		return nil
	}
	return []stretch{{ends[0], ends[len(ends)-1]}}
}

// tallyStems takes regions of at most one base block each.
func tallyStems(regions []region) map[string]*tally {
	tallies := make(map[string]*tally, len(regions))
	of := func(b *block) *tally {
		if tallies[b.stem] == nil {
			tallies[b.stem] = new(tally)
		}
		return tallies[b.stem]
	}
	for _, r := range regions {
		for _, b := range r.base {
			t := of(b)
			t.base, t.left = t.base+1, [2]bool{t.left[0] || r.rewrites(r.mine), t.left[1] || r.rewrites(r.theirs)}
		}
		for _, b := range r.mine {
			t := of(b)
			t.mine, t.arrived[0] = t.mine+1, t.arrived[0] || r.rewrites(r.mine)
		}
		for _, b := range r.theirs {
			t := of(b)
			t.theirs, t.arrived[1] = t.theirs+1, t.arrived[1] || r.rewrites(r.theirs)
		}
		for _, b := range r.merged {
			of(b).merged++
		}
	}
	return tallies
}

func (r region) rewrites(side []*block) bool {
	return !slices.EqualFunc(r.base, side, func(a, b *block) bool { return a.stem == b.stem })
}
