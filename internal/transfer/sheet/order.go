package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A number is short or follows a prefix, as in 12, #12, T12 and ABC-123. A long id, or one with digits and letters mixed, has none.
var numberedKey = regexp.MustCompile(`^(?:[^\s#]*#|\pL[\pL\d_]*[-_ ]|\pL{1,10})0*([1-9]\d{0,8})$|^0*([1-9]\d{0,6})$`)

// numberCards makes ABC-123 card 123, if every row has such a key, and no two the same number. Otherwise it counts the rows.
func (c *converter) numberCards() {
	numbers, taken := make([]int64, len(c.records)), make(map[int64]bool, len(c.records))
	for i, r := range c.records {
		digits := reference(r.id)
		if !c.isExport() {
			parts := append(numberedKey.FindStringSubmatch(reference(cmp.Or(c.board.Cards[i].Key, r.id))), "", "", "")
			digits = parts[1] + parts[2]
		}
		numbers[i], _ = strconv.ParseInt(digits, 10, 64)
		taken[numbers[i]] = true
	}
	for i := range numbers {
		if c.board.Cards[i].Number = numbers[i]; taken[0] || len(taken) < len(numbers) {
			c.board.Cards[i].Number = int64(i + 1)
		}
	}
}

// sortByRank leaves cards with no rank last, in the file's order. It comes last, since records do not move with their cards.
func (c *converter) sortByRank() {
	if !c.has(Rank) {
		return
	}
	type rank struct {
		card    int
		missing int
		number  float64
		text    string // as Jira's are
	}
	ranks := make([]rank, len(c.records))
	for i, r := range c.records {
		ranks[i] = rank{card: i, text: r.rank}
		if number, ok := parseNumber(r.rank); ok {
			ranks[i] = rank{card: i, number: number}
		} else if long, err := strconv.ParseInt(r.rank, 10, 64); err == nil { // as TickTick's are
			ranks[i] = rank{card: i, number: float64(long)}
		} else if r.rank == "" {
			ranks[i].missing = 1
		}
	}
	slices.SortFunc(ranks, func(a, b rank) int {
		return cmp.Or(a.missing-b.missing, cmp.Compare(a.number, b.number), strings.Compare(a.text, b.text), a.card-b.card)
	})
	order := make([]int, len(ranks))
	for i, r := range ranks {
		order[i] = r.card
	}
	c.board.Reorder(order)
}
