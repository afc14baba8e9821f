package markdown

import "slices"

// A stock counts the blocks with one stem, to tell whether every choice keeps enough of them.
type stock struct {
	base        int
	sides, here [2]int // in all, and in the region being counted
	sure        int    // how many the worst choices keep
	uneven      []int  // the regions where one side has more
	clashes     int    // how many of those clash
	clash       int    // the last that does,
	surplus     [2]int // and how many more each side has there
}

// short is how many could be lost although neither side deleted or changed them.
func (s *stock) short() int {
	return min(s.sides[0], s.sides[1], s.sides[0]+s.sides[1]-s.base) - s.sure
}

// rescueMoves sees to it that no choice drops a block that was only moved. One that was moved
// into a clash goes with the other side too. If it hangs on several choices, that could double
// it, so its stretch is returned to become one clash.
func rescueMoves(regions []region) (doubts []stretch) {
	stocks := takeStock(regions)
	for i, r := range regions {
		if !r.clash {
			continue
		}
		for side, blocks := range [...][]*block{r.mine, r.theirs} {
			for _, b := range blocks {
				if s := stocks[b.stem]; s.short() > 0 && s.clashes == 1 && s.clash == i && s.surplus[side] > 0 {
					s.sure, s.surplus[side] = s.sure+1, s.surplus[side]-1
					regions[i].moved[side] = append(regions[i].moved[side], b)
				}
			}
		}
	}
	for _, s := range stocks {
		if s.short() > 0 {
			doubts = append(doubts, stretch{s.uneven[0], s.uneven[len(s.uneven)-1]})
		}
	}
	return doubts
}

func takeStock(regions []region) map[string]*stock {
	stocks := make(map[string]*stock, len(regions))
	of := func(b *block) *stock {
		if stocks[b.stem] == nil {
			stocks[b.stem] = new(stock)
		}
		return stocks[b.stem]
	}
	for i, r := range regions {
		for _, b := range r.base {
			of(b).base++
		}
		for _, b := range r.merged {
			of(b).sure++
		}
		for side, blocks := range [...][]*block{r.mine, r.theirs} {
			for _, b := range blocks {
				s := of(b)
				s.sides[side]++
				s.here[side]++
			}
		}
		for _, b := range slices.Concat(r.mine, r.theirs) {
			of(b).leave(i, r.clash)
		}
	}
	return stocks
}

// leave ends the count of a region. Doing so again changes nothing.
func (s *stock) leave(region int, clash bool) {
	mine, theirs := s.here[0], s.here[1]
	s.here = [2]int{}
	if mine != theirs {
		s.uneven = append(s.uneven, region)
	}
	if clash {
		s.sure += min(mine, theirs)
	}
	if clash && mine != theirs {
		s.clashes, s.clash, s.surplus = s.clashes+1, region, [2]int{mine - theirs, theirs - mine}
	}
}
