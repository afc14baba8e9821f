package testkit

import (
	"fmt"
	"math/big"

	"example.com/laneway/internal/api"
)

// A recount works every figure out again from the leaves, in exact fractions.
type recount struct {
	cards    map[int64]api.Card
	children map[int64][]api.Card
	rules    map[int64]string
	columns  map[int64]api.Column
	findings []string
}

type figures struct {
	Progress, Children, Total, Done int32
	Estimates                       float64
}

// RecountTrees says what is wrong with the shapes, shares and roll-ups of whole trees, archived cards included.
func RecountTrees(boards []api.Board, cards []api.Card) []string {
	r := recount{cards: map[int64]api.Card{}, children: map[int64][]api.Card{}, rules: map[int64]string{}, columns: map[int64]api.Column{}}
	for _, board := range boards {
		r.rules[board.ID] = board.Rollup
		for _, column := range board.Columns {
			r.columns[column.ID] = column
		}
	}
	for _, c := range cards {
		r.cards[c.ID] = c
		if c.ParentID != nil {
			r.children[*c.ParentID] = append(r.children[*c.ParentID], c)
		}
	}

	for _, c := range cards {
		levels := 1
		for above := c; above.ParentID != nil; above = r.cards[*above.ParentID] {
			if levels++; levels > 8 {
				return []string{fmt.Sprintf("card %d is too deep, or under a cycle", c.ID)}
			}
		}
	}
	for _, c := range cards {
		stored := figures{c.Progress, c.ChildCount, c.ChildrenTotal, c.ChildrenDone, c.EstimateTotal}
		if counted := r.figuresOf(c); stored != counted {
			r.report("card %d has %+v, and a recount gives %+v", c.ID, stored, counted)
		}
	}
	return r.findings
}

func (r *recount) report(format string, args ...any) {
	r.findings = append(r.findings, fmt.Sprintf(format, args...))
}

func (r *recount) figuresOf(c api.Card) figures {
	family := r.children[c.ID]
	result := figures{Progress: int32(r.columns[c.ColumnID].Progress), Children: int32(len(family))}
	evenShare := r.evenShare(family)
	var weights, weighted, plain big.Rat

	for _, child := range family {
		own := r.figuresOf(child)
		if kind := r.columns[child.ColumnID].Kind; kind == "dropped" || child.ArchivedAt != nil && kind != "done" && own.Progress < 100 {
			continue
		}
		size := own.Estimates
		if child.Estimate != nil {
			size = *child.Estimate
		}
		weight := map[string]*big.Rat{"count": big.NewRat(1, 1), "estimate": new(big.Rat).SetFloat64(size), "shares": evenShare}[r.rules[c.BoardID]]
		if r.rules[c.BoardID] == "shares" && child.Share != nil {
			weight = big.NewRat(int64(*child.Share), 1)
		}
		progress := big.NewRat(int64(own.Progress), 1)
		weights.Add(&weights, weight)
		weighted.Add(&weighted, new(big.Rat).Mul(weight, progress))
		plain.Add(&plain, progress)
		result.Total++
		result.Done += own.Progress / 100
		result.Estimates += size
	}
	if result.Total == 0 {
		return result
	}

	if weights.Sign() == 0 {
		weighted.Set(&plain)
		weights.SetInt64(int64(result.Total))
	}
	average := new(big.Rat).Quo(&weighted, &weights)
	result.Progress = int32(new(big.Int).Quo(average.Num(), average.Denom()).Int64())
	if result.Done < result.Total {
		result.Progress = min(result.Progress, 99)
	}
	return result
}

// evenShare also checks that the family's shares total 100.
func (r *recount) evenShare(family []api.Card) *big.Rat {
	left, evens := int64(100), int64(0)
	for _, child := range family {
		if child.Share == nil {
			evens++
		} else {
			left -= int64(*child.Share)
		}
	}
	if len(family) > 0 && (left < 0 || evens == 0 && left != 0 || evens > 0 && len(family) <= 10) {
		r.report("the %d children of card %d leave %d to %d even shares", len(family), *family[0].ParentID, left, evens)
	}
	return big.NewRat(left, max(evens, 1))
}
