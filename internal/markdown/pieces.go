package markdown

import (
	"slices"
	"strings"
)

// The ways to resolve a clash, in the order of a merge's layouts.
const (
	keepMine = iota
	keepTheirs
	keepBoth
	keepBothReversed // never offered, but tried, so that swapping the sides gives the same clashes
	choices
)

// layouts writes the text once for each way to resolve all its clashes, or once if it has none.
func (m *merger) layouts() []*layout {
	layouts := make([]*layout, 1)
	if slices.ContainsFunc(m.regions, func(r region) bool { return r.clash }) {
		layouts = make([]*layout, choices)
	}
	for choice := range layouts {
		layouts[choice] = &layout{newline: m.newline, blocks: make([]*placed, 0, len(m.regions))}
		for i, r := range m.regions {
			for _, b := range m.kept(r, choice) {
				layouts[choice].place(b, i)
			}
		}
	}
	return layouts
}

func (m *merger) kept(r region, choice int) []*block {
	if !r.clash {
		return r.merged
	}
	side := choice % 2 // the one that is kept, or that comes first
	if m.swapped {
		side = 1 - side
	}
	if choice >= keepBoth {
		return r.both(side)
	}
	return append(r.sides()[side], r.moved[1-side]...)
}

// texts cuts a layout into its regions. The gaps on both sides of a clash depend on the
// choice, so they go with the clash.
func (m *merger) texts(l *layout) []string {
	texts, blocks := make([]string, len(m.regions)), l.blocks
	afterClash := false
	for i, r := range m.regions {
		var text strings.Builder
		for ; len(blocks) > 0 && blocks[0].region == i; blocks = blocks[1:] {
			if !afterClash {
				text.WriteString(blocks[0].gapOut)
			}
			text.WriteString(blocks[0].out)
			afterClash = false
		}
		if r.clash && len(blocks) > 0 {
			text.WriteString(blocks[0].gapOut)
			afterClash = true
		}
		texts[i] = text.String()
	}
	return texts
}

func (m *merger) pieces(layouts []*layout) (pieces []Piece) {
	if len(layouts) == 1 {
		if len(layouts[0].blocks) == 0 {
			return []Piece{{}}
		}
		return []Piece{{Text: layouts[0].text() + m.tail}}
	}

	mine, theirs, both := m.texts(layouts[keepMine]), m.texts(layouts[keepTheirs]), m.texts(layouts[keepBoth])
	var settled strings.Builder
	flush := func() {
		if settled.Len() > 0 {
			pieces = append(pieces, Piece{Text: settled.String()})
			settled.Reset()
		}
	}
	for i, r := range m.regions {
		if !r.clash {
			settled.WriteString(mine[i])
			continue
		}
		shared := sharedNewlines(mine[i], theirs[i], both[i])
		settled.WriteString(mine[i][:shared])
		flush()
		pieces = append(pieces, Piece{
			Clash: &Clash{Base: source(r.base), Mine: mine[i][shared:], Theirs: theirs[i][shared:]},
			Both:  both[i][shared:],
		})
	}
	settled.WriteString(m.tail)
	flush()
	return pieces
}

// sharedNewlines is the length of the line endings that all three texts start with.
func sharedNewlines(a, b, c string) (length int) {
	for {
		line, ending, _ := cutLine(a[length:])
		if line != "" || ending == "" || !strings.HasPrefix(b[length:], ending) || !strings.HasPrefix(c[length:], ending) {
			return length
		}
		length += len(ending)
	}
}
