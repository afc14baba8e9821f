// Package markdown merges concurrent edits of GitHub-flavoured Markdown, block by block, and
// refuses text that would be unsafe to parse. docs/merging.md has the rules.
package markdown

import (
	"fmt"
	"slices"
	"strings"
)

// Clash is a place that two sides changed differently. A side that deleted it is empty, and
// so is the base of two inserts. Each side ends with any blocks that the other only moved here.
type Clash struct {
	Base, Mine, Theirs string
}

// Piece is a part of a merge: settled Text, or a Clash. Putting together every Text and, for
// each clash, one of Clash.Mine, Clash.Theirs and Both gives a well-formed document. For that,
// those three carry the line endings and blank lines that they need.
type Piece struct {
	Text  string
	Clash *Clash
	Both  string // mine, then theirs, but rows and items stay with their table or list
}

// Merge combines two edits of base. It returns either the merged text or the clashes. The
// error is one of Check's, for any of the three texts or for the result.
func Merge(base, mine, theirs string) (merged string, clashes []Clash, err error) {
	pieces, err := Pieces(base, mine, theirs)
	merged, clashes = Outcome(pieces)
	return merged, clashes, err
}

// Outcome reads what Merge would return from the pieces, for a caller who needs both.
func Outcome(pieces []Piece) (merged string, clashes []Clash) {
	for _, piece := range pieces {
		if c := piece.Clash; c != nil {
			clashes = append(clashes, Clash{c.Base, strings.Trim(c.Mine, "\r\n"), strings.Trim(c.Theirs, "\r\n")})
		}
	}
	if len(pieces) == 0 || len(clashes) > 0 {
		return "", clashes
	}
	return pieces[0].Text, nil
}

// Pieces is Merge for someone who will resolve the clashes: the whole document, in order.
// A merge without clashes is one piece.
func Pieces(base, mine, theirs string) ([]Piece, error) {
	// Ties between spellings go to the lesser text, so that it never matters who saved first.
	swapped := mine > theirs
	if swapped {
		mine, theirs = theirs, mine
	}
	if base == mine || base == theirs || mine == theirs {
		for _, text := range slices.Compact([]string{mine, theirs}) {
			if err := Check(text); err != nil {
				return nil, err
			}
		}
		return []Piece{{Text: changed(base, mine, theirs)}}, nil
	}

	m, err := newMerger([...]string{base, mine, theirs}, swapped)
	if err != nil {
		return nil, err
	}
	layouts, err := m.resolve()
	if err != nil {
		return nil, fmt.Errorf("once merged, %w", err)
	}
	pieces := m.pieces(layouts)
	if len(pieces) == 1 && len(pieces[0].Text) > MaxBytes {
		return nil, fmt.Errorf("once merged, %w", ErrTooLong)
	}
	return pieces, nil
}

type merger struct {
	keys          *keyer
	regions       []region
	newline, tail string
	swapped       bool // the regions' mine is the caller's theirs
}

func newMerger(texts [3]string, swapped bool) (*merger, error) {
	m := &merger{keys: newKeyer(texts[:]...), swapped: swapped}
	var blocks [3][]*block
	var newlines, tails [3]string
	for i, text := range texts {
		t, err := parseChecked(text) // one at a time, since a tree is far larger than its blocks
		if err != nil {
			return nil, err
		}
		doc := split(t, m.keys)
		blocks[i], tails[i], newlines[i] = doc.blocks, tails[0], "\n"
		if len(doc.blocks) > 0 {
			tails[i] = doc.tail
		}
		if strings.Contains(text, "\r\n") {
			newlines[i] = "\r\n"
		}
	}
	m.newline = changed(newlines[0], newlines[1], newlines[2])
	m.tail = changed(tails[0], tails[1], tails[2])
	m.regions = decide(blocks[0], blocks[1], blocks[2])
	return m, nil
}

// changed returns the value that is not base's, or mine if neither is.
func changed(base, mine, theirs string) string {
	if mine == base {
		return theirs
	}
	return mine
}

// resolve lays the text out, and widens clashes until every choice reads as it should.
func (m *merger) resolve() ([]*layout, error) {
	for round := 0; ; round++ {
		atRisk := keepMovedBlocks(m.regions)
		layouts := m.layouts()
		faults, err := m.faults(layouts)
		if err != nil || len(faults)+len(atRisk) == 0 {
			return layouts, err
		}
		tied := tie(m.regions, atRisk)
		if round >= roundsOfBlocks { // tied blocks can put others at risk, round after round
			faults = grow(m.regions, append(faults, tied...), round)
		}
		involve(m.regions, faults)
		m.regions = fuse(m.regions, append(faults, tied...))
	}
}

// faults tries the cheap tests first.
func (m *merger) faults(layouts []*layout) (faults []stretch, err error) {
	merges := func(r region) bool { return !r.followsChoice() }
	if len(m.regions) == 0 || len(m.regions) == 1 && !slices.ContainsFunc(partsAt(m.regions, 0), merges) {
		return nil, nil // there is nothing left to widen
	}
	for _, l := range layouts[:min(len(layouts), keepBoth)] {
		faults = append(faults, m.misplaced(l)...)
	}
	if faults = append(faults, m.unsettled(layouts)...); len(faults) > 0 {
		return faults, nil
	}
	for _, l := range layouts {
		found, err := m.misread(l)
		if err != nil && len(layouts) == 1 { // a choice that breaks a limit is refused when it is saved
			return nil, err
		}
		faults = append(faults, found...)
	}
	return faults, nil
}
