package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
)

// document is a text cut into blocks. Each block's gap and text, and then the tail, are the
// text again, byte for byte.
type document struct {
	blocks []*block
	tail   string
}

type kind byte

const (
	kindParagraph kind = 'p'
	kindItem      kind = 'i' // a list item's marker and the first block in it
	kindHeader    kind = 'h' // a table's first row and the delimiter under it
	kindRow       kind = 'r'
	kindIndented  kind = 'c' // code without fences
	kindOther     kind = 'o'
)

// block is the unit of merging: whole lines of the source.
type block struct {
	gap  string // the line ending before it, and any blank lines
	text string // without its last line ending

	kind kind
	node ast.NodeKind // which tells one kindOther from another
	key  string       // equal for blocks that differ only in spelling
	stem string       // the key, ignoring whether a task is ticked

	previous *block
	parent   *block   // the item that holds it, or a row's header
	depth    int      // how many items hold it
	margin   int      // the column where the content of the item that holds it starts
	item     *item    // of kindItem
	columns  []string // of kindHeader
	end      string   // the line that would close code or HTML left open

	// Set by a merge: the same block in the other texts.
	id         int
	base, twin *block
}

// item is how a list item is written.
type item struct {
	list   *list
	first  bool
	empty  bool
	indent int    // from the margin to the marker
	number string // empty for a bullet
	mark   byte   // the bullet, or what follows the number
	width  int    // from the marker to the content
}

type list struct {
	start     string // the first item's number
	loose     bool   // blank lines separate its items
	afterList bool   // only its mark separates it from the list above
	inBase    bool   // set by a merge: some of its items were in the base
}

func (it *item) ordered() bool { return it.number != "" }

// source is the text of consecutive blocks of one document.
func source(blocks []*block) string {
	var text strings.Builder
	for i, b := range blocks {
		if i > 0 {
			text.WriteString(b.gap)
		}
		text.WriteString(b.text)
	}
	return text.String()
}

func sameKey(a, b *block) bool { return a.key == b.key }

func sameStem(a, b *block) bool { return a.stem == b.stem }

// cutLine returns the first line of text, its ending, and the rest.
func cutLine(text string) (line, ending, rest string) {
	end := strings.IndexAny(text, "\r\n")
	if end < 0 {
		return text, "", ""
	}
	next := end + 1
	if strings.HasPrefix(text[end:], "\r\n") {
		next++
	}
	return text[:end], text[end:next], text[next:]
}

func hasBlankLine(gap string) bool {
	_, _, rest := cutLine(gap)
	return strings.ContainsAny(rest, "\r\n")
}

// cutIndent takes up to limit columns of white space off a line.
func cutIndent(line string, limit int) (columns int, rest string) {
	for ; columns < limit && line != ""; line = line[1:] {
		switch line[0] {
		case ' ':
			columns++
		case '\t':
			columns += 4 - columns%4
		default:
			return columns, line
		}
	}
	return columns, line
}
