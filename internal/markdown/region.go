package markdown

import "slices"

// region is a stretch of all three texts, and what becomes of it. In order, the regions of
// a merge hold every block of every text.
type region struct {
	base, mine, theirs []*block
	merged             []*block
	clash              bool
	moved              [2][]*block // into a clash, by mine and by theirs; every choice keeps them
}

// decide makes a region of every base block, and of every gap that a side inserts into.
func decide(base, mine, theirs []*block) []region {
	for i, b := range base {
		b.id = i + 1
	}
	mineEdits, mineInserts := changes(base, mine)
	theirEdits, theirInserts := changes(base, theirs)
	regions, lastID := make([]region, 0, len(base)+1), len(base)
	for i := range len(base) + 1 {
		if inserts := (region{mine: mineInserts[i], theirs: theirInserts[i]}); len(inserts.mine)+len(inserts.theirs) > 0 {
			for _, b := range slices.Concat(inserts.mine, inserts.theirs) {
				lastID++
				b.id = lastID
			}
			regions = append(regions, inserts.settle())
		}
		if i < len(base) {
			regions = append(regions, region{base: base[i : i+1], mine: mineEdits[i], theirs: theirEdits[i]}.settle())
		}
	}
	return fuse(regions, append(repeatedInserts(regions), rivalMoves(regions)...))
}

// changes returns what each base block became, and what was inserted before it or at the end.
func changes(base, side []*block) (edits, inserts [][]*block) {
	edits, inserts = make([][]*block, len(base)), make([][]*block, len(base)+1)
	var free pair
	for _, p := range diff(base, side) {
		side[p.side].base, side[p.side].id = base[p.base], base[p.base].id
		edits[p.base] = side[p.side : p.side+1]
		inserts[free.base] = side[free.side:p.side]
		free = pair{p.base + 1, p.side + 1}
	}
	inserts[free.base] = side[free.side:]
	return edits, inserts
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
		if len(insert.base) > 0 || len(edit.merged) == 0 || sameKey(edit.merged[0], edit.base[0]) {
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

// stretch names the regions from first to last.
type stretch struct{ first, last int }

// fuse turns each stretch into one clash, and joins clashes that have no text between them.
func fuse(regions []region, stretches []stretch) []region {
	reach := make([]int, len(regions)) // the end of the longest stretch that starts here
	for _, s := range stretches {
		reach[s.first] = max(reach[s.first], s.last+1)
	}
	fused := make([]region, 0, len(regions))
	end, open := 0, -1 // open is a clash with no text after it yet
	for i, r := range regions {
		end = max(end, reach[i])
		if !r.clash && i >= end {
			if len(r.merged) > 0 {
				open = -1
			}
			fused = append(fused, r)
			continue
		}
		if open < 0 {
			open = len(fused)
			fused = append(fused, region{clash: true})
		}
		clash := &fused[open]
		for _, part := range fused[open+1:] {
			clash.extend(part)
		}
		clash.extend(r)
		fused = fused[:open+1]
	}
	return fused
}

// extend adds to a clash, in which each side keeps its own spelling.
func (r *region) extend(next region) {
	for _, b := range slices.Concat(next.mine, next.theirs) {
		b.twin = nil
	}
	r.base = append(r.base, next.base...)
	r.mine = append(r.mine, next.mine...)
	r.theirs = append(r.theirs, next.theirs...)
}
