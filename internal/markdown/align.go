package markdown

import (
	"hash/crc32"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// band is how far an alignment may stray from the diagonal. Within it the result is the best.
const band = 64

// An edit costs less than a delete and an insert, and two edits cost more, so that one block is edited in place but an
// unchanged block is never skipped. Edits between similar blocks cost least.
const (
	costTick     = 300_000
	costGap      = 1_000_000
	costEdit     = 1_100_000
	costUnalike  = 899_000 // added to an edit, at most
	costOtherUse = 900     // added to an edit that changes the block's kind
	costNoEdit   = 2*costGap + 1
)

type move byte

const (
	movePair move = iota
	moveDelete
	moveInsert
)

// align pairs blocks by least edit distance, in time linear in their number.
func align(base, side []*block) (pairs []pair) {
	n, m := len(base), len(side)
	reach := band
	if n <= band {
		reach = m
	}
	first := func(i int) int { return max(0, (i-1)*m/n-reach) }
	last := func(i int) int { return min(m, (i+1)*m/n+reach) }
	baseWords, sideWords := wordsOf(base), wordsOf(side)

	// Right of the band, costs stay unreachable. Left of it, they are never read.
	above, costs := slices.Repeat([]int64{math.MaxInt64 / 2}, m+1), slices.Repeat([]int64{math.MaxInt64 / 2}, m+1)
	moves := make([][]move, n+1)
	for i := range moves {
		from, to, fromAbove := first(i), last(i), first(i-1)
		moves[i] = make([]move, to-from+1)
		for j := from; j <= to; j++ {
			cost, best := above[j]+costGap, moveDelete
			if i == 0 && j == 0 {
				cost = 0
			}
			if j > from && costs[j-1]+costGap < cost {
				cost, best = costs[j-1]+costGap, moveInsert
			}
			if i > 0 && j > fromAbove {
				if paired := above[j-1] + editCost(base[i-1], side[j-1], &baseWords[i-1], &sideWords[j-1]); paired < cost {
					cost, best = paired, movePair
				}
			}
			costs[j], moves[i][j-from] = cost, best
		}
		above, costs = costs, above
	}

	for i, j := n, m; i > 0 && j > 0; {
		switch moves[i][j-first(i)] {
		case movePair:
			i, j = i-1, j-1
			pairs = append(pairs, pair{i, j})
		case moveDelete:
			i--
		case moveInsert:
			j--
		}
	}
	slices.Reverse(pairs)
	return pairs
}

func editCost(a, b *block, inA, inB *words) int64 {
	if *inA == *inB && a.stem == b.stem {
		if sameKey(a, b) {
			return 0
		}
		return costTick
	}
	if !sameRole(a, b) && (a.kind == kindRow || b.kind == kindRow || !inA.nests(inB)) {
		return costNoEdit // an item that became a paragraph would have kept its words
	}
	shared, all := 0, 1
	for i := range inA {
		shared += bits.OnesCount64(inA[i] & inB[i])
		all += bits.OnesCount64(inA[i] | inB[i])
	}
	likeness := float64(shared) / float64(all)
	if !inA.nests(inB) {
		// The sixth power, so that one close match outweighs many that share only common words.
		cube := likeness * likeness * likeness
		likeness = cube * cube
	}
	cost := costEdit + costUnalike - int64(costUnalike*likeness)
	if a.kind != b.kind {
		cost += costOtherUse
	}
	return cost
}

// sameRole reports whether both blocks are rows, both are items or both are neither, at one depth.
func sameRole(a, b *block) bool {
	return a.depth == b.depth && (a.kind == kindRow) == (b.kind == kindRow) && (a.kind == kindItem) == (b.kind == kindItem)
}

// words is a rough set of a block's words and their initials, a bit each.
type words [4]uint64

// nests reports whether either set holds all of the other.
func (w *words) nests(other *words) bool {
	var onlyHere, onlyThere uint64
	for i := range w {
		onlyHere, onlyThere = onlyHere|w[i]&^other[i], onlyThere|other[i]&^w[i]
	}
	return onlyHere == 0 || onlyThere == 0
}

func wordsOf(blocks []*block) []words {
	sets := make([]words, len(blocks))
	for i, b := range blocks {
		_, content, _ := strings.Cut(b.stem, " ") // after its depth and kind
		for word := range strings.FieldsFuncSeq(content, func(r rune) bool { return !isWordRune(r) }) {
			for _, bit := range [...]byte{word[0], byte(crc32.ChecksumIEEE([]byte(word)))} {
				sets[i][bit/64] |= 1 << (bit % 64)
			}
		}
	}
	return sets
}
