package markdown

import (
	"bufio"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// goldmark may search a whole paragraph for each of these marks. A paragraph with more of
// them than this is compared as it is spelled, which keeps the time linear.
const (
	searchingMarks    = "*_~`[<"
	maxSearchingMarks = 300
)

var (
	inlineParser = parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithInlineParsers(util.Prioritized(extension.NewStrikethroughParser(), 500)),
	)
	// The HTML is only compared, never shown, so nothing in it may be left out as unsafe.
	inlineRenderer = renderer.NewRenderer(renderer.WithNodeRenderers(
		util.Prioritized(html.NewRenderer(html.WithUnsafe()), 1000),
		util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
	))
	plainLink = regexp.MustCompile(`<a href="(https?://|mailto:)([^"]*)">([^<]*)</a>`)
)

// keyer makes the keys of the texts of one merge. A link label counts as defined if any of
// them defines it, so a block's key does not depend on the text it stands in.
type keyer struct {
	labels map[string]bool
	known  map[string]string
	buffer *bufio.Writer
}

func newKeyer(texts ...string) *keyer {
	k := &keyer{labels: map[string]bool{}, known: map[string]string{}, buffer: bufio.NewWriter(nil)}
	for _, text := range texts {
		if !strings.Contains(text, "]:") {
			continue
		}
		t, err := parseChecked(text)
		if err != nil {
			continue // the merge meets that error itself
		}
		for _, definition := range t.labels {
			k.labels[util.ToLinkReference(definition.Label())] = true
		}
	}
	return k
}

// inline returns the key of inline content: the HTML that it stands for.
func (k *keyer) inline(content string) string {
	content = strings.Trim(content, " \t\n")
	if !strings.ContainsAny(content, searchingMarks+"\\&>\"\n") {
		return content
	}
	key, ok := k.known[content]
	if !ok {
		key = k.render(content)
		k.known[content] = key
	}
	return key
}

func (k *keyer) render(content string) string {
	marks := 0
	for _, mark := range searchingMarks {
		marks += strings.Count(content, string(mark))
	}
	if marks > maxSearchingMarks {
		return "<source>" + content
	}

	source := []byte(content)
	root := inlineParser.Parse(text.NewReader(source), parser.WithContext(labelContext{parser.NewContext(), k.labels}))
	var rendered strings.Builder
	k.buffer.Reset(&rendered)
	_ = inlineRenderer.Render(k.buffer, source, root) // writing to a strings.Builder cannot fail
	key := strings.TrimSuffix(strings.TrimPrefix(rendered.String(), "<p>"), "</p>\n")
	return plainLink.ReplaceAllStringFunc(key, bareAddress)
}

// bareAddress turns a link that shows its own address into that address, which GFM links too.
func bareAddress(link string) string {
	parts := plainLink.FindStringSubmatch(link)
	scheme, address, shown := parts[1], parts[2], parts[3]
	if shown == scheme+address || shown == address && (scheme == "mailto:" || scheme == "http://" && strings.HasPrefix(shown, "www.")) {
		return shown
	}
	return link
}

// labelContext resolves a link to its label, so that editing a definition edits no other block.
type labelContext struct {
	parser.Context
	labels map[string]bool
}

func (c labelContext) Reference(label string) (parser.Reference, bool) {
	return parser.NewReference([]byte(label), []byte("label:"+label), nil), c.labels[label]
}
