package markdown

// A shortage counts the blocks with one stem that some way of resolving the clashes would wrongly drop.
type shortage struct {
	short   int    // how many the worst choices lose, although neither side deleted or changed them
	clashes int    // how many clashes have more of them on one side
	clash   int    // the last of those,
	surplus [2]int // and how many more each side has there
}

// keepMovedBlocks ensures that no choice drops a block that was only moved. One that was moved into a clash goes with
// the other side too. If it depends on several choices, that could double it, so its stem is returned, for those
// clashes to become one.
func keepMovedBlocks(regions []region) (atRisk []string) {
	shortages := findShortages(regions)
	for i, r := range regions {
		if !r.clash {
			continue
		}
		for side, blocks := range r.sides() {
			for _, b := range blocks {
				if s := shortages[b.stem]; s != nil && s.short > 0 && s.clashes == 1 && s.clash == i && s.surplus[side] > 0 {
					s.short, s.surplus[side] = s.short-1, s.surplus[side]-1
					r.moved[side] = append(r.moved[side], b)
				}
			}
		}
	}
	for stem, s := range shortages {
		if s.short > 0 {
			atRisk = append(atRisk, stem)
		}
	}
	return atRisk
}

func findShortages(regions []region) map[string]*shortage {
	shortages := map[string]*shortage{}
	for stem, t := range tallies(regions) {
		if short := min(t.sides[0], t.sides[1], t.sides[0]+t.sides[1]-t.base) - t.merged; short > 0 {
			shortages[stem] = &shortage{short: short}
		}
	}
	for i, r := range regions {
		if !r.clash {
			continue
		}
		here := map[*shortage][2]int{}
		for side, blocks := range r.sides() {
			for _, b := range blocks {
				if s := shortages[b.stem]; s != nil {
					counts := here[s]
					counts[side]++
					here[s] = counts
				}
			}
		}
		for s, counts := range here {
			s.short -= min(counts[0], counts[1])
			if more := counts[0] - counts[1]; more != 0 {
				s.clashes, s.clash, s.surplus = s.clashes+1, i, [2]int{more, -more}
			}
		}
	}
	return shortages
}
