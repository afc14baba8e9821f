package markdown

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
)

// splitter walks a tree and cuts its text at the first line of each block.
type splitter struct {
	*tree
	keys   *keyer
	blocks []*block

	// The start of the newest block's first line, in the tree's source and in its text.
	sourceAt, textAt int
}

func split(t *tree, keys *keyer) *document {
	s := &splitter{tree: t, keys: keys}
	s.addSiblings(t.root.FirstChild(), nil)
	return &document{blocks: s.blocks, tail: s.endBlock(t.text[s.textAt:])}
}

func (s *splitter) addSiblings(node ast.Node, holder *block) {
	for ; node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.List:
			s.addList(node, holder)
		case *extast.Table:
			s.addTable(node, holder)
		default:
			kind := kindOther
			if isParagraph(node) {
				kind = kindParagraph
			} else if node.Kind() == ast.KindCodeBlock {
				kind = kindIndented
			}
			b := s.add(node, kind, holder)
			b.setKey("", s.keys.node(s.tree, node))
			b.end = s.missingEnd(node)
			if kind == kindOther {
				b.node = node.Kind()
			}
		}
	}
}

func (s *splitter) addList(node *ast.List, holder *block) {
	above := node.PreviousSibling()
	l := &list{afterList: above != nil && above.Kind() == ast.KindList}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		b := s.add(child, kindItem, holder)
		column, line := cutIndent(s.text[s.textAt:], math.MaxInt)
		b.item = &item{
			list:   l,
			first:  child == node.FirstChild(),
			indent: column - b.margin,
			number: line[:len(line)-len(strings.TrimLeft(line, "0123456789"))],
			mark:   node.Marker,
			width:  b.margin + child.(*ast.ListItem).Offset - column,
		}
		if b.item.first {
			l.start = b.item.number
		} else if hasBlankLine(b.gap) {
			l.loose = true
		}

		rest, tick, content := child.FirstChild(), "", ""
		b.item.empty = rest == nil || bytes.ContainsRune(s.source[s.sourceAt:s.start(rest)], '\n')
		if rest != nil && (!b.item.empty || isParagraph(rest)) {
			tick, content = s.keys.itemHead(s.tree, rest)
			rest = rest.NextSibling()
		}
		b.setKey(tick, listKind(node)+content)
		s.addSiblings(rest, b)
	}
}

func (s *splitter) addTable(table *extast.Table, holder *block) {
	header := s.add(table, kindHeader, holder)
	header.columns = s.keys.cells(s.tree, table.FirstChild())
	header.setKey("", alignments(table)+rowKey(header.columns))
	for node := table.FirstChild().NextSibling(); node != nil; node = node.NextSibling() {
		row := s.add(node, kindRow, holder)
		row.parent = header
		row.setKey("", rowKey(s.keys.cells(s.tree, node)))
	}
}

// add ends the newest block, and starts another at the node's first line.
func (s *splitter) add(node ast.Node, kind kind, holder *block) *block {
	from, start := s.textAt, max(s.start(node), s.sourceAt)
	passed := s.source[s.sourceAt:start]
	s.sourceAt += bytes.LastIndexByte(passed, '\n') + 1
	for range bytes.Count(passed, []byte("\n")) {
		_, _, rest := cutLine(s.text[s.textAt:])
		s.textAt = len(s.text) - len(rest)
	}

	b := &block{kind: kind, parent: holder, gap: s.endBlock(s.text[from:s.textAt])}
	if holder != nil {
		b.depth = holder.depth + 1
		b.margin = holder.margin + holder.item.indent + holder.item.width
	}
	if len(s.blocks) > 0 {
		b.previous = s.blocks[len(s.blocks)-1]
	}
	s.blocks = append(s.blocks, b)
	return b
}

// endBlock gives the newest block its lines, and returns the blank end of them.
func (s *splitter) endBlock(lines string) (gap string) {
	if len(s.blocks) == 0 {
		return lines
	}
	end := len(strings.TrimRight(lines, " \t\r\n"))
	spaces, _, _ := cutLine(lines[end:])
	end += len(spaces)
	s.blocks[len(s.blocks)-1].text = lines[:end]
	return lines[end:]
}

// start returns an offset in the node's first line.
func (t *tree) start(node ast.Node) int {
	switch node.Kind() {
	case extast.KindTable:
		return t.start(node.FirstChild())
	case extast.KindTableHeader, extast.KindTableRow:
		return node.Pos()
	case ast.KindParagraph, ast.KindTextBlock, ast.KindHeading, ast.KindLinkReferenceDefinition:
		if node.Lines().Len() > 0 {
			return node.Lines().At(0).Start
		}
	}
	return t.starts[node]
}

func (b *block) setKey(tick, content string) {
	kind := b.kind
	if kind == kindIndented {
		kind = kindOther // as with fences
	}
	b.key = tick + strconv.Itoa(b.depth) + string(kind) + " " + content
	b.stem = b.key[len(tick):]
}
