package markdown

import "slices"

// misplaced finds the blocks that end up under an item or a table header that neither writer
// put them under. Each stretch runs to the block from what came between, or else from where it belongs.
func (m *merger) misplaced(l *layout) (found []stretch) {
	var regionOf map[*block]int
	fitting := map[[2]*block]bool{} // a header is compared once, not for each row
	fits := func(b *block, under *placed) bool {
		if b.parent == nil || under == nil {
			return b.parent == nil && under == nil
		}
		parents := [2]*block{b.parent, under.block}
		if _, known := fitting[parents]; !known {
			fitting[parents] = b.parent.id == under.id && b.parent.kind == under.kind &&
				b.parent.depth == under.depth && sameColumns(b.parent.columns, under.columns)
		}
		return fitting[parents]
	}
	for _, p := range l.blocks {
		// Rows are read by their columns, so the other side's header will do only for the same cells.
		if fits(p.block, p.under) || p.twin != nil && (p.kind != kindRow || sameKey(p.twin, p.block)) &&
			p.twin.depth == p.depth && fits(p.twin, p.under) {
			continue
		}
		if regionOf == nil {
			regionOf = m.regionsByBlock()
		}
		first := p.region
		if p.parent != nil {
			first = regionOf[p.parent]
		}
		if p.under != nil && (first == p.region || first < p.under.region && p.under.region < p.region) {
			first = p.under.region
		}
		found = append(found, stretch{first, p.region})
	}
	return found
}

func (m *merger) regionsByBlock() map[*block]int {
	regionOf := map[*block]int{}
	for i, r := range m.regions {
		for _, b := range slices.Concat(r.mine, r.theirs) {
			regionOf[b] = i
		}
	}
	return regionOf
}

// sameColumns reports whether a row for one header suits another: columns may be renamed,
// but not added, removed or moved.
func sameColumns(a, b []string) bool {
	if len(a) != len(b) {
		return false
	}
	replaced := map[string]bool{}
	for i, name := range a {
		if name != b[i] {
			replaced[name] = true
		}
	}
	for i, name := range b {
		if name != a[i] && replaced[name] {
			return false
		}
	}
	return true
}

// misread parses a merged text, and finds the places where it no longer reads as the blocks
// that it was made of.
func (m *merger) misread(l *layout) (found []stretch, err error) {
	t, err := parse(l.text() + m.tail)
	if err != nil {
		return nil, err
	}
	read := split(t, m.keys).blocks
	regionAt := func(i int) int { return l.blocks[max(0, min(i, len(l.blocks)-1))].region }
	written, passed, inStep := 0, 0, true // the first two count bytes, up to p and up to read[0]
	for i, p := range l.blocks {
		start := written + len(p.gapOut)
		written = start + len(p.out)
		for len(read) > 0 && passed+len(read[0].gap) < start {
			passed, read = passed+len(read[0].gap)+len(read[0].text), read[1:]
		}
		startsHere := len(read) > 0 && passed+len(read[0].gap) == start
		same := startsHere && sameKey(read[0], p.block)
		switch {
		case same || !inStep: // what follows a fault may be right once that is mended
		case startsHere && len(read[0].text) > len(p.out):
			found = append(found, stretch{p.region, regionAt(i + 1)}) // it swallowed the next
		default:
			found = append(found, stretch{regionAt(i - 1), p.region})
		}
		inStep = same
	}
	return found, nil
}

// unsettled finds settled blocks that are written differently depending on how the clash
// above them is resolved, which makes them part of it.
func (m *merger) unsettled(layouts []*layout) (found []stretch) {
	if len(layouts) == 1 {
		return nil
	}
	first := m.texts(layouts[0])
	for _, l := range layouts[1:] {
		clash := 0
		for i, text := range m.texts(l) {
			if m.regions[i].clash {
				clash = i
			} else if text != first[i] {
				found = append(found, stretch{clash, i})
			}
		}
	}
	return found
}
