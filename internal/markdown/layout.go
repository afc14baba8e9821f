package markdown

import (
	"cmp"
	"strings"
)

// placed is a block in a merged text. Its gap and text are those of its source, unless its
// new neighbours would give them another meaning.
type placed struct {
	*block
	region int
	under  *placed // the item or header that it ends up under
	gapOut string
	out    string
	marker item // of an item, as written out
	inner  int  // of an item, the column of its content as written out
}

// layout writes blocks from different texts one after another.
type layout struct {
	newline string
	blocks  []*placed
	path    []*placed // the latest block at each depth, down to the last one
}

func (l *layout) place(b *block, region int) {
	p := &placed{block: b, region: region, out: b.text}
	depth := min(b.depth, len(l.path))
	var sibling *placed
	if depth < len(l.path) {
		sibling = l.path[depth]
	}
	margin := 0
	if depth > 0 {
		p.under = l.path[depth-1]
		margin = p.under.inner
	}

	switch {
	case b.kind == kindItem:
		p.writeItem(margin, sibling)
	case b.kind == kindRow && sibling != nil && sibling.kind == kindRow:
		p.under, p.out = sibling.under, reindent(b.text, b.margin, margin)
	case b.kind == kindRow:
		p.under, p.out = sibling, reindent(b.text, b.margin, margin)
	default:
		p.writeLeaf(margin, sibling, l.newline)
	}

	var last *placed
	if len(l.blocks) > 0 {
		last = l.blocks[len(l.blocks)-1]
	}
	p.gapOut = l.gap(last, sibling, p)
	if last != nil && last.end != "" {
		p.gapOut = l.newline + last.end + p.gapOut
	}
	l.blocks, l.path = append(l.blocks, p), append(l.path[:depth], p)
}

// gap returns what goes between last and p: what the writers put there if either had the
// two together, and else what their kinds need.
func (l *layout) gap(last, sibling, p *placed) string {
	own, ownFits := gapAfter(last, p.block)
	twin, twinFits := gapAfter(last, p.twin)
	twinFits = twinFits && (hasBlankLine(twin) && p.kind != kindRow ||
		p.twin.kind == p.kind && (p.kind != kindItem || p.follows(sibling) || p.interruptsParagraph()))
	switch {
	case twinFits && (!ownFits || p.base != nil && own == p.base.gap):
		return twin
	case ownFits:
		return own
	case last == nil:
		return ""
	case p.kind == kindRow,
		p.follows(sibling) && !p.item.list.loose && !sibling.item.list.loose,
		p.kind == kindItem && last == p.under && !p.item.list.loose && p.interruptsParagraph():
		return l.newline
	}
	return l.newline + l.newline
}

// gapAfter returns b's gap, and whether b follows last in its own text too.
func gapAfter(last *placed, b *block) (gap string, fits bool) {
	switch {
	case b == nil:
		return "", false
	case last == nil || b.previous == nil:
		return b.gap, last == nil && b.previous == nil
	}
	return b.gap, b.previous.id == last.id && (endsAlike(b.previous, last.block) || hasBlankLine(b.gap) && b.kind != kindRow)
}

// endsAlike reports whether a line that can directly follow one block can follow the other.
// Text can follow a heading, for one, but would become part of a quote.
func endsAlike(a, b *block) bool { return a.kind == b.kind && a.node == b.node }

// follows reports whether p and the block above it are items that can share a list.
func (p *placed) follows(above *placed) bool {
	return p.kind == kindItem && above != nil && above.kind == kindItem && above.item.ordered() == p.item.ordered()
}

func (p *placed) interruptsParagraph() bool {
	return !p.item.empty && cmp.Or(p.marker.number, "1") == "1"
}

func (l *layout) text() string {
	var text strings.Builder
	for _, p := range l.blocks {
		text.WriteString(p.gapOut)
		text.WriteString(p.out)
	}
	return text.String()
}
