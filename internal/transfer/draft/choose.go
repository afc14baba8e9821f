package draft

import (
	"cmp"
	"fmt"
	"slices"
)

// MaxCandidates is how many boards one file may hold.
const MaxCandidates = 5000

// A Candidate is one of the boards in a file that can hold several.
type Candidate struct {
	Name string
	Size int64 // in any unit, to find the largest
}

// Choose returns the index of the board that was asked for, or else the largest, and a distinct name for each.
func (c Choices) Choose(boards []Candidate) (chosen int, offer Offer, err error) {
	if len(boards) == 0 {
		return 0, offer, Unreadable("The export has no board in it.")
	}
	taken := map[string]int{}
	for i, board := range boards {
		name := Shorten(cmp.Or(oneLine(board.Name), "Untitled"), MaxName/2)
		if taken[name]++; taken[name] > 1 {
			name = fmt.Sprintf("%s (%d)", name, taken[name])
		}
		if offer.Names = append(offer.Names, name); board.Size > boards[chosen].Size {
			chosen = i
		}
	}
	if c.SourceBoard != "" && (len(boards) > 1 || !c.Earlier[c.SourceBoard]) {
		if chosen = slices.Index(offer.Names, c.SourceBoard); chosen < 0 {
			return 0, offer, Unreadable("The export has no board named “%s”. A preview lists those that it has.", Shorten(c.SourceBoard, 40))
		}
	}
	offer.Chosen = offer.Names[chosen]
	return chosen, offer, nil
}

// An Offer names the boards in a file, and the one that was read.
type Offer struct {
	Names  []string
	Chosen string
}

// NoteOffer records that the board is one of several.
func (b *Board) NoteOffer(offer Offer) {
	if len(offer.Names) < 2 {
		return
	}
	b.Offer = offer
	for _, name := range offer.Names {
		if name != offer.Chosen {
			b.Warnings.AddFor("board", name, "The export has other boards too. Import it again for each.")
		}
	}
}
