package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// goldmark takes quadratic time over link definitions with no blank line between them, so
// a longer run than this is read as a paragraph.
const maxDefinitionLines = 1_000

// tree is a text with its block structure. Inline content is left unparsed.
type tree struct {
	text   string
	source []byte // text with every line ended by "\n", which the nodes point into
	root   ast.Node
	labels []parser.Reference
	starts map[ast.Node]int  // an offset in the node's first line
	closed map[ast.Node]bool // code blocks that have their closing fence

	blocks, cells, visits int
}

// refusal unwinds goldmark, which has no other way to stop early.
type refusal struct{ error }

var (
	treeKey     = parser.NewContextKey()
	lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	blockParser = newBlockParser()
)

func parse(source string) (t *tree, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			t, err = nil, r.error
		default:
			panic(r)
		}
	}()
	t = &tree{
		text:   source,
		source: []byte(strings.TrimSuffix(lineEndings.Replace(source), "\n") + "\n"),
		starts: map[ast.Node]int{},
		closed: map[ast.Node]bool{},
	}
	pc := parser.NewContext()
	pc.Set(treeKey, t)
	t.root = blockParser.Parse(text.NewReader(t.source), parser.WithContext(pc))
	t.labels = pc.References()
	return t, ast.Walk(t.root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || node.Type() != ast.TypeBlock || node.IsRaw() {
			return ast.WalkContinue, nil
		}
		return ast.WalkContinue, checkMarks(t.content(node))
	})
}

// content is the text of a node's own lines, without the marks of the blocks around it.
func (t *tree) content(node ast.Node) string {
	return string(node.Lines().Value(t.source))
}

func newBlockParser() parser.Parser {
	parsers := parser.DefaultBlockParsers()
	for i, p := range parsers {
		parsers[i].Value = watchedParser{p.Value.(parser.BlockParser)}
	}
	return parser.NewParser(
		parser.WithBlockParsers(parsers...),
		parser.WithParagraphTransformers(util.Prioritized(definitions{}, 100), util.Prioritized(tables{}, 200)),
	)
}

// watchedParser notes where blocks start and end, and stops at the limits.
type watchedParser struct{ parser.BlockParser }

func (p watchedParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, line := reader.Position()
	node, state := p.BlockParser.Open(parent, reader, pc)
	if node == nil {
		return nil, state
	}
	if isLevel(node) && depthOf(parent) >= MaxDepth {
		panic(refusal{errDeepBlocks})
	}
	t := pc.Get(treeKey).(*tree)
	headsItem := isParagraph(node) && parent.Kind() == ast.KindListItem && !parent.HasChildren()
	if !headsItem && node.Kind() != ast.KindList {
		t.blocks++
	}
	if t.blocks > maxBlocks {
		panic(refusal{errBlocks})
	}
	if !isParagraph(node) {
		t.starts[node] = line.Start
	}
	return node, state
}

func (p watchedParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	t := pc.Get(treeKey).(*tree)
	if t.visits++; t.visits > visitsPerByte*len(t.source)+spareVisits {
		panic(refusal{errVisits})
	}
	state := p.BlockParser.Continue(node, reader, pc)
	if node.Kind() == ast.KindFencedCodeBlock && state&parser.Close != 0 {
		t.closed[node] = true
	}
	return state
}

func (p watchedParser) Close(node ast.Node, reader text.Reader, pc parser.Context) {
	if node.Kind() != ast.KindList { // closing a tight list only copies all its paragraphs
		p.BlockParser.Close(node, reader, pc)
	}
}

func depthOf(node ast.Node) (depth int) {
	for ; node != nil; node = node.Parent() {
		if isLevel(node) {
			depth++
		}
	}
	return depth
}

func isLevel(node ast.Node) bool {
	return node.Kind() == ast.KindBlockquote || node.Kind() == ast.KindListItem
}

func isParagraph(node ast.Node) bool {
	return node.Kind() == ast.KindParagraph || node.Kind() == ast.KindTextBlock
}

type definitions struct{}

func (definitions) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	if node.Lines().Len() <= maxDefinitionLines {
		parser.LinkReferenceParagraphTransformer.Transform(node, reader, pc)
	}
}

// tables counts cells before goldmark makes them: it pads every row to the header's width.
type tables struct{}

func (tables) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	t, lines := pc.Get(treeKey).(*tree), node.Lines()
	cells := 0
	for i := 1; i < lines.Len(); i++ {
		segment := lines.At(i)
		line := bytes.Trim(segment.Value(t.source), " \t\n|")
		if bytes.Contains(line, []byte("-")) && len(bytes.Trim(line, " \t|:-")) == 0 {
			cells = max(cells, (bytes.Count(line, []byte("|"))+1)*(lines.Len()-i))
		}
	}
	if t.cells+cells > maxCells {
		panic(refusal{errCells})
	}
	t.cells += cells
	extension.NewTableParagraphTransformer().Transform(node, reader, pc)
}
