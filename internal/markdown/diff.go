package markdown

import (
	"hash/maphash"
	"slices"
	"sort"
)

// pair says that a block of the base became a block of a side, edited or not.
type pair struct{ base, side int }

// span is the part of a diff still to be paired: base[from.base:to.base], and so for side.
type span struct{ from, to pair }

func (s span) size() pair { return pair{s.to.base - s.from.base, s.to.side - s.from.side} }

// anchorLengths are the passes of the diff. Each pairs the runs of so many blocks that occur
// once in both texts, and leaves what lies between them to the next. Longer runs find their
// way among repeated blocks, and a fixed number of passes bounds the time.
var anchorLengths = []int{1, 1, 4, 16}

type differ struct {
	base, side []*block
	pairs      []pair
}

// diff pairs the blocks of base with those of side, in order. Blocks left over were deleted
// or inserted. It is a patience diff that ends in an edit distance, because a diff that knows
// only inserts and deletes cannot tell which of several equal blocks was edited.
func diff(base, side []*block) []pair {
	d := &differ{base: base, side: side}
	d.pairSpan(span{to: pair{len(base), len(side)}}, anchorLengths)
	d.slideUp()
	d.unpairUnrelated()
	return d.pairs
}

func (d *differ) pairSpan(s span, lengths []int) {
	for min(s.size().base, s.size().side) > 0 && sameKey(d.base[s.from.base], d.side[s.from.side]) {
		d.pairs = append(d.pairs, s.from)
		s.from = pair{s.from.base + 1, s.from.side + 1}
	}
	base, side := d.base[s.from.base:s.to.base], d.side[s.from.side:s.to.side]
	shorter := min(len(base), len(side))
	switch {
	case shorter == 0:
	case slices.EqualFunc(base, side, sameStem),
		len(base) == 1 && len(side) == 1 && sameRole(base[0], side[0]):
		for i := range base {
			d.pairs = append(d.pairs, pair{s.from.base + i, s.from.side + i})
		}
	case len(lengths) == 0 || lengths[0] > 1 && shorter <= band:
		for _, p := range align(base, side) {
			d.pairs = append(d.pairs, pair{s.from.base + p.base, s.from.side + p.side})
		}
	default:
		from := s.from
		for _, p := range longestRising(uniqueRuns(base, side, lengths[0])) {
			anchor := pair{s.from.base + p.base, s.from.side + p.side}
			d.pairSpan(span{from, anchor}, lengths[1:])
			d.pairs = append(d.pairs, anchor)
			from = pair{anchor.base + 1, anchor.side + 1}
		}
		d.pairSpan(span{from, s.to}, lengths[1:])
	}
}

// uniqueRuns pairs the starts of the runs that occur once on each side, in base's order.
func uniqueRuns(base, side []*block, length int) (pairs []pair) {
	seed := maphash.MakeSeed()
	runs, inBase := indexRuns(seed, base, length)
	_, inSide := indexRuns(seed, side, length)
	for i, run := range runs {
		if j, found := inSide[run]; found && j >= 0 && inBase[run] >= 0 {
			pairs = append(pairs, pair{i, j})
		}
	}
	return pairs
}

// indexRuns hashes every run, and maps each hash to where it starts, or to -1 if it repeats.
func indexRuns(seed maphash.Seed, blocks []*block, length int) (runs []uint64, starts map[uint64]int) {
	hashes := make([]uint64, len(blocks))
	for i, b := range blocks {
		hashes[i] = maphash.String(seed, b.stem)
	}
	starts = make(map[uint64]int, len(blocks))
	for i := 0; i+length <= len(blocks); i++ {
		var run uint64
		for _, hash := range hashes[i : i+length] {
			run = maphash.Comparable(seed, [2]uint64{run, hash})
		}
		runs = append(runs, run)
		if _, repeats := starts[run]; repeats {
			starts[run] = -1
		} else {
			starts[run] = i
		}
	}
	return runs, starts
}

// longestRising keeps as many pairs as can be kept without any two crossing.
func longestRising(pairs []pair) []pair {
	var ends []int // of the best sequence of each length
	before := make([]int, len(pairs))
	for i, p := range pairs {
		length := sort.Search(len(ends), func(n int) bool { return pairs[ends[n]].side > p.side })
		if length > 0 {
			before[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	kept := make([]pair, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		kept[n] = pairs[ends[n]]
		if n > 0 {
			ends[n-1] = before[ends[n]]
		}
	}
	return kept
}

// slideUp pairs the first of equal blocks wherever there is a choice. Two sides that each
// delete one of them then delete the same one, whatever else they did.
func (d *differ) slideUp() {
	var free pair
	for i, p := range d.pairs {
		if sameKey(d.base[p.base], d.side[p.side]) {
			if sameKey(d.base[free.base], d.base[p.base]) {
				p.base = free.base
			}
			if sameKey(d.side[free.side], d.side[p.side]) {
				p.side = free.side
			}
			d.pairs[i] = p
		}
		free = pair{p.base + 1, p.side + 1}
	}
}

// unpairUnrelated unpairs rows and items that have neither their words nor their table or parent
// item in common. One was deleted and the other inserted.
func (d *differ) unpairUnrelated() {
	became := map[*block]*block{}
	d.pairs = slices.DeleteFunc(d.pairs, func(p pair) bool {
		a, b := d.base[p.base], d.side[p.side]
		if became[a.parent] != b.parent && !sameStem(a, b) {
			if sets := wordsOf([]*block{a, b}); !sets[0].nests(&sets[1]) {
				return true
			}
		}
		if next := p.base + 1; next < len(d.base) && d.base[next].parent == a {
			became[a] = b
		}
		return false
	})
}
