package markdown

import "slices"

// region is a stretch of all three texts, and what becomes of it. In order, the regions of
// a merge hold every block of every text.
type region struct {
	base, mine, theirs []*block
	merged             []*block
	clash              bool
	// involved marks a region that would merge by itself, but must follow the choice made for a
	// clash. Any other that lies inside a clash stays merged, whichever side is chosen.
	involved bool
	*fused   // of a clash, once fuse has seen it
}

// decide makes a region of every base block, and of every place that a side inserts into.
func decide(base, mine, theirs []*block) []region {
	lastID := 0
	for _, blocks := range [...][]*block{base, mine, theirs} {
		for _, b := range blocks {
			lastID++
			b.id = lastID
		}
	}
	myChanges, theirChanges := changes(base, mine), changes(base, theirs)
	regions := make([]region, 0, len(base)+len(myChanges.inserts)+len(theirChanges.inserts))
	for i := range len(base) + 1 {
		regions = appendInserts(regions, myChanges.inserts[i], theirChanges.inserts[i])
		if i < len(base) {
			regions = append(regions, region{base: base[i : i+1], mine: myChanges.edits[i], theirs: theirChanges.edits[i]}.settle())
		}
	}
	repeats := repeatedInserts(regions)
	involve(regions, repeats)
	return fuse(regions, append(repeats, tie(regions, doubledStems(regions))...))
}

// changeSet is what one side did to the base.
type changeSet struct {
	edits   [][]*block       // what each base block became: one block, or none
	inserts map[int][]*block // what went before it, or at the end
}

func changes(base, side []*block) changeSet {
	c := changeSet{edits: make([][]*block, len(base)), inserts: map[int][]*block{}}
	pairs := diff(base, side)
	for _, p := range pairs {
		b := side[p.side]
		b.base, b.id, c.edits[p.base] = base[p.base], base[p.base].id, side[p.side:p.side+1]
		if b.item != nil {
			b.item.list.inBase = true
		}
	}
	var free pair
	for _, p := range append(pairs, pair{len(base), len(side)}) {
		// A paragraph added under a table goes after the rows that were deleted from its end.
		for at, inserted := free.base, side[free.side:p.side]; len(inserted) > 0; {
			for at < p.base && base[at].level() > inserted[0].level() {
				at += len(firstRun(base[at:p.base]))
			}
			run := firstRun(inserted)
			c.inserts[at], inserted = append(c.inserts[at], run...), inserted[len(run):]
		}
		free = pair{p.base + 1, p.side + 1}
	}
	return c
}

// appendInserts makes regions of what the sides put between the same two blocks. Only
// different blocks at one level clash.
func appendInserts(regions []region, mine, theirs []*block) []region {
	for len(mine)+len(theirs) > 0 {
		var r region
		if len(mine) > 0 && len(theirs) > 0 && sameKey(mine[0], theirs[0]) {
			r.mine, r.theirs = mine[:1], theirs[:1]
		} else {
			r.mine, r.theirs = innermostRuns(mine, theirs)
		}
		regions, mine, theirs = append(regions, r.settle()), mine[len(r.mine):], theirs[len(r.theirs):]
	}
	return regions
}

func (r region) settle() region {
	agree := slices.EqualFunc(r.mine, r.theirs, sameKey)
	if agree || len(r.base) == 1 && len(r.mine) == 1 && len(r.theirs) == 1 {
		for i, b := range r.mine {
			b.twin, r.theirs[i].twin, r.theirs[i].id = r.theirs[i], b, b.id
		}
	}
	switch {
	case agree && len(r.base) == 1 && len(r.mine) == 1 && r.mine[0].text == r.base[0].text:
		r.merged = r.theirs // which may be a new spelling
	case agree, slices.EqualFunc(r.theirs, r.base, sameKey):
		r.merged = r.mine
	case slices.EqualFunc(r.mine, r.base, sameKey):
		r.merged = r.theirs
	default:
		r.clash = true
	}
	return r
}

// repeatedInserts finds a block that one side inserts and the other writes over a block
// beside that gap. It may be one change or two, and only the writers know.
func repeatedInserts(regions []region) (doubts []stretch) {
	for i := 1; i < len(regions); i++ {
		insert, edit := regions[i-1], regions[i]
		if len(insert.base) > 0 {
			insert, edit = edit, insert
		}
		if len(insert.base) > 0 || len(edit.base) == 0 || len(edit.merged) == 0 || sameKey(edit.merged[0], edit.base[0]) {
			continue
		}
		inserted, own := insert.mine, edit.mine
		if len(inserted) == 0 {
			inserted, own = insert.theirs, edit.theirs
		}
		written := func(b *block) bool { return sameKey(b, edit.merged[0]) }
		if slices.ContainsFunc(inserted, written) && !slices.ContainsFunc(own, written) {
			doubts = append(doubts, stretch{i - 1, i})
		}
	}
	return doubts
}
