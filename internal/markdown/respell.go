package markdown

import (
	"math"
	"strings"
)

// writeItem spells an item so that it joins the list of the item above, or starts its own.
func (p *placed) writeItem(margin int, above *placed) {
	p.marker = *p.item
	startsList := func(b *block) bool { return b != nil && b.item != nil && b.item.first }
	keepsApart := func(b *block) bool { return startsList(b) && b.item.list.afterList }
	switch {
	case p.follows(above):
		if !keepsApart(p.block) && !keepsApart(p.twin) {
			p.marker.mark = above.marker.mark
		}
	case p.item.first || !p.item.ordered():
	case startsList(p.twin) && p.twin.item.ordered():
		p.marker.number = p.twin.item.number
	default:
		p.marker.number = p.item.list.start
	}
	if p.fallsInto(above, margin+p.marker.indent) {
		p.marker.indent = above.marker.indent
	}
	p.marker.width += len(p.marker.number) - len(p.item.number)
	p.inner = margin + p.marker.indent + p.marker.width
	if p.marker == *p.item && margin == p.margin {
		return
	}

	line, ending, rest := cutLine(p.text)
	_, content, _ := strings.Cut(line, string(p.item.mark))
	p.out = strings.Repeat(" ", max(0, margin+p.marker.indent)) + p.marker.number + string(p.marker.mark) + content +
		ending + reindent(rest, p.margin+p.item.indent+p.item.width, p.inner)
}

// writeLeaf spells any other block so that it does not become part of the one above.
func (p *placed) writeLeaf(margin int, above *placed, newline string) {
	column, _ := cutIndent(p.text, math.MaxInt)
	takenIn := p.fallsInto(above, margin+column-p.margin)
	switch {
	case p.kind == kindIndented && (takenIn || above != nil && above.kind == kindIndented):
		fence := "```"
		for strings.Contains(p.text, fence) {
			fence += fence
		}
		fence = strings.Repeat(" ", margin) + fence
		p.out = fence + newline + reindent(p.text, p.margin+4, margin) + newline + fence
	case takenIn:
		p.out = reindent(p.text, column, margin)
	default:
		p.out = reindent(p.text, p.margin, margin)
	}
}

// fallsInto reports whether p, starting at the column, would become part of an item above it.
func (p *placed) fallsInto(above *placed, column int) bool {
	if above == nil || above.kind != kindItem || column < above.inner {
		return false
	}
	// An empty item can end without the next block being any less indented.
	return !above.item.empty || p.previous == nil || p.previous.id != above.id
}

// reindent moves lines from one margin to another.
func reindent(text string, from, to int) string {
	if from == to {
		return text
	}
	var moved strings.Builder
	for text != "" {
		var line, ending string
		line, ending, text = cutLine(text)
		if columns, rest := cutIndent(line, from); rest != "" && columns >= from {
			line = strings.Repeat(" ", to+columns-from) + rest
		}
		moved.WriteString(line)
		moved.WriteString(ending)
	}
	return moved.String()
}
