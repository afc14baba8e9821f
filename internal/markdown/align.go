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

// An edit costs less than a delete and an insert, and two edits more, so that one block is
// edited in place but an unchanged block is never passed over. Like blocks cost least.
const (
	costTick     = 30
	costGap      = 100
	costEdit     = 110
	costUnalike  = 80 // added to an edit, at most
	costOtherUse = 9  // added to an edit that changes the block's kind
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
	above, costs := slices.Repeat([]int{math.MaxInt / 2}, m+1), slices.Repeat([]int{math.MaxInt / 2}, m+1)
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

func editCost(a, b *block, inA, inB *words) int {
	if *inA == *inB && a.stem == b.stem {
		if sameKey(a, b) {
			return 0
		}
		return costTick
	}
	differing, all := 0, 1
	for i := range inA {
		differing += bits.OnesCount64(inA[i] ^ inB[i])
		all += bits.OnesCount64(inA[i] | inB[i])
	}
	cost := costEdit + costUnalike*differing/all
	if a.kind != b.kind {
		cost += costOtherUse
	}
	return cost
}

// words is a rough set of a block's words and their initials, a bit each.
type words [4]uint64

func wordsOf(blocks []*block) []words {
	sets := make([]words, len(blocks))
	for i, b := range blocks {
		for word := range strings.FieldsFuncSeq(b.stem, func(r rune) bool { return !isWordRune(r) }) {
			for _, bit := range [...]byte{word[0], byte(crc32.ChecksumIEEE([]byte(word)))} {
				sets[i][bit/64] |= 1 << (bit % 64)
			}
		}
	}
	return sets
}
