package markdown

import (
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

var (
	excerptParser = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList)).Parser()
	// One pattern for both, so that an escaped ampersand starts no entity.
	escapeOrEntity = regexp.MustCompile(`\\[[:punct:]]|&#?\w+;`)
	breakTag       = regexp.MustCompile(`(?i)<br\s*/?>`)
)

// Excerpt is how a text begins as its reader sees it: no marks, one line, and at most limit characters.
// It parses all that it is given, so cut a long text first.
func Excerpt(source string, limit int) string {
	var plain strings.Builder
	raw := []byte(source)
	_ = ast.Walk(excerptParser.Parse(text.NewReader(raw)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			plain.WriteString(shownText(node, raw))
		}
		return ast.WalkContinue, nil
	})
	line := []rune(strings.Join(strings.Fields(plain.String()), " "))
	return string(line[:min(len(line), limit)])
}

// shownText is what a node shows apart from its children.
func shownText(node ast.Node, source []byte) string {
	switch node := node.(type) {
	case *ast.Text:
		shown := string(node.Value(source))
		if !node.IsRaw() {
			shown = escapeOrEntity.ReplaceAllStringFunc(shown, unescape)
		}
		if node.SoftLineBreak() || node.HardLineBreak() {
			shown += " "
		}
		return shown
	case *ast.AutoLink:
		return string(node.Label(source))
	case *ast.RawHTML:
		return breakTag.ReplaceAllString(string(node.Segments.Value(source)), " ")
	case *ast.CodeBlock, *ast.FencedCodeBlock, *ast.HTMLBlock:
		return " " + string(node.Lines().Value(source))
	}
	if node.Type() == ast.TypeBlock {
		return " "
	}
	return ""
}

func unescape(spelled string) string {
	if mark, ok := strings.CutPrefix(spelled, `\`); ok {
		return mark
	}
	return html.UnescapeString(spelled)
}
