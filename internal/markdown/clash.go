package markdown

import "slices"

// fused is what a clash is made of.
type fused struct {
	parts []region
	moved [2][]*block // into the clash, by mine and by theirs; every choice keeps them
}

// stretch names the regions from first to last.
type stretch struct{ first, last int }

// covered reports for each of n regions whether any stretch holds it.
func covered(n int, stretches []stretch) []bool {
	reach := make([]int, n) // the end of the longest stretch that starts here
	for _, s := range stretches {
		reach[s.first] = max(reach[s.first], s.last+1)
	}
	inside, end := make([]bool, n), 0
	for i := range inside {
		end = max(end, reach[i])
		inside[i] = i < end
	}
	return inside
}

// partsAt returns the parts of a clash, or else the region itself.
func partsAt(regions []region, i int) []region {
	if regions[i].fused != nil {
		return regions[i].parts
	}
	return regions[i : i+1]
}

// involve makes all that lies in the stretches follow the choice of a side.
func involve(regions []region, stretches []stretch) {
	for i, inside := range covered(len(regions), stretches) {
		for parts, j := partsAt(regions, i), 0; inside && j < len(parts); j++ {
			parts[j].involved = true
		}
	}
}

// fuse turns each stretch into one clash, and joins clashes that have no text between them.
// It overwrites regions.
func fuse(regions []region, stretches []stretch) []region {
	inside, result := covered(len(regions), stretches), regions[:0]
	open := -1 // a clash with no text after it yet
	for i, r := range regions {
		if !r.clash && !inside[i] {
			if len(r.merged) > 0 {
				open = -1
			}
			result = append(result, r)
			continue
		}
		parts := slices.Clone(partsAt(regions, i))
		if open < 0 {
			open = len(result)
			result = append(result, region{clash: true, fused: new(fused)})
		}
		for _, part := range slices.Concat(result[open+1:], parts) {
			result[open].extend(part)
		}
		result = result[:open+1]
	}
	return result
}

// extend adds a part to a clash. Where the choice decides, each side keeps its own spelling.
func (r *region) extend(part region) {
	if part.followsChoice() {
		for _, b := range slices.Concat(part.mine, part.theirs) {
			b.twin = nil
		}
	}
	r.parts = append(r.parts, part)
	r.base = append(r.base, part.base...)
	r.mine = append(r.mine, part.mine...)
	r.theirs = append(r.theirs, part.theirs...)
}

func (r region) followsChoice() bool { return r.clash || r.involved }

// sides returns what choosing mine, and choosing theirs, makes of a clash.
func (f *fused) sides() (sides [2][]*block) {
	for _, part := range f.parts {
		mine, theirs := part.merged, part.merged
		if part.followsChoice() {
			mine, theirs = part.mine, part.theirs
		}
		sides = [2][]*block{append(sides[0], mine...), append(sides[1], theirs...)}
	}
	return sides
}

// both returns what keeping both sides makes of a clash, with that side first.
// Text that merely lies inside the clash is not doubled.
func (f *fused) both(first int) (blocks []*block) {
	combine := func(sides [2][]*block) []*block { return interleave(sides[first], sides[1-first]) }
	if !slices.ContainsFunc(f.parts, func(part region) bool { return !part.followsChoice() && len(part.merged) > 0 }) {
		return combine(f.sides())
	}
	for _, part := range f.parts {
		if part.clash {
			blocks = append(blocks, combine([2][]*block{part.mine, part.theirs})...)
		} else {
			blocks = append(blocks, part.merged...)
		}
	}
	return blocks
}

// A fault is a stretch that the merged text gets wrong. Most are fixed by making just those blocks a clash. One that is
// not takes in its whole list or table, and after that more and more neighbours, so that the rounds are few for any
// text.
const (
	roundsOfBlocks     = 3
	roundsOfStructures = 2
	growthBits         = 3
)

// grow widens the faults that remain after roundsOfBlocks.
func grow(regions []region, faults []stretch, round int) []stretch {
	neighbours := 0
	if late := round - roundsOfBlocks - roundsOfStructures; late >= 0 {
		neighbours = 1 << (growthBits * late)
	}
	for i, s := range faults {
		faults[i] = stretch{max(0, s.first-neighbours), min(len(regions)-1, s.last+neighbours)}
	}
	var grown []stretch
	inside, first := covered(len(regions), faults), 0
	for next := 1; next <= len(regions); next++ {
		if next == len(regions) || regions[next].startsStructure() {
			if slices.Contains(inside[first:next], true) {
				grown = append(grown, stretch{first, next - 1})
			}
			first = next
		}
	}
	return grown
}

// startsStructure reports whether neither side continues a list or a table here.
func (r region) startsStructure() bool {
	continues := func(side []*block) bool { return len(side) > 0 && side[0].level() > levelAlone }
	return len(r.mine)+len(r.theirs) > 0 && !continues(r.mine) && !continues(r.theirs)
}
