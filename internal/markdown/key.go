package markdown

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
)

var taskBox = regexp.MustCompile(`^\[[ xX]\](\s+|$)`)

// node returns what a node means, with its spelling left out.
func (k *keyer) node(t *tree, node ast.Node) string {
	if isParagraph(node) {
		return k.inline(t.content(node))
	}
	var key strings.Builder
	k.write(&key, t, node)
	return key.String()
}

// itemHead is node for the first block of a list item, which may start with a task's box.
func (k *keyer) itemHead(t *tree, node ast.Node) (tick, key string) {
	if !isParagraph(node) {
		return "", k.node(t, node)
	}
	content := t.content(node)
	box := taskBox.FindString(content)
	if box == "" {
		return "", k.inline(content)
	}
	return strings.ToLower(box[:3]), "<task>" + k.inline(content[len(box):])
}

func (k *keyer) write(key *strings.Builder, t *tree, node ast.Node) {
	children := node.FirstChild()
	switch node := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		fmt.Fprintf(key, "<text %q", k.node(t, node))
	case *ast.Heading:
		fmt.Fprintf(key, "<heading %d %q", node.Level, k.inline(t.content(node)))
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		info, code := codeOf(t, node)
		fmt.Fprintf(key, "<code %q %q", info, code)
	case *ast.HTMLBlock:
		html, end := t.html(node)
		fmt.Fprintf(key, "<html %q", strings.TrimSpace(strings.TrimSuffix(html, "\n"+end)))
	case *ast.LinkReferenceDefinition:
		fmt.Fprintf(key, "<link %q %q %q", util.ToLinkReference(node.Label), node.Destination, node.Title)
	case *ast.List:
		key.WriteString("<list " + listKind(node))
	case *ast.ListItem:
		key.WriteString("<item ")
		if children != nil && isParagraph(children) {
			tick, head := k.itemHead(t, children)
			fmt.Fprintf(key, "%s%q", tick, head)
			children = children.NextSibling()
		}
	case *extast.Table:
		key.WriteString("<table " + alignments(node))
	case *extast.TableHeader, *extast.TableRow:
		fmt.Fprintf(key, "<row %q", rowKey(k.cells(t, node)))
		children = nil
	default:
		key.WriteString("<" + node.Kind().String())
	}
	for ; children != nil && children.Type() == ast.TypeBlock; children = children.NextSibling() {
		k.write(key, t, children)
	}
	key.WriteByte('>')
}

func codeOf(t *tree, node ast.Node) (info []byte, code string) {
	if fenced, ok := node.(*ast.FencedCodeBlock); ok && fenced.Info != nil {
		info = fenced.Info.Segment.Value(t.source)
	}
	code = t.content(node)
	if !t.closed[node] {
		// Blank lines at its end belong to the gap below.
		end := len(strings.TrimRight(code, " \t\n"))
		if end == 0 {
			return info, ""
		}
		code = code[:end+strings.IndexByte(code[end:], '\n')+1]
	}
	return info, code
}

// cells reads a row's own line, since goldmark drops the cells past the header's width.
func (k *keyer) cells(t *tree, row ast.Node) []string {
	line, _, _ := bytes.Cut(t.source[t.start(row):], []byte("\n"))
	// No line holds "\n", so it can stand in for an escaped pipe.
	text := strings.ReplaceAll(strings.TrimSpace(string(line)), `\|`, "\n")
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(text, "|"), "|"), "|")
	for i, cell := range cells {
		cells[i] = k.inline(strings.ReplaceAll(cell, "\n", "|"))
	}
	return cells
}

func rowKey(cells []string) string {
	return strings.TrimRight(strings.Join(cells, "\n"), "\n")
}

func alignments(table *extast.Table) string { return fmt.Sprint(table.Alignments) }

func listKind(list *ast.List) string {
	if list.IsOrdered() {
		return "1 "
	}
	return "- "
}
