package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// MapProse changes each stretch of a text that lies outside code. A text that is unsafe to parse is one stretch.
func MapProse(source string, change func(string) string) string {
	if Check(source) != nil {
		return change(source)
	}
	var changed strings.Builder
	done := 0
	keep := func(code text.Segment) {
		if code.Start >= done {
			changed.WriteString(change(source[done:code.Start]) + source[code.Start:code.Stop])
			done = code.Stop
		}
	}
	_ = ast.Walk(excerptParser.Parse(text.NewReader([]byte(source))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Text:
			if node.Parent().Kind() == ast.KindCodeSpan {
				keep(node.Segment)
			}
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			for i := range node.Lines().Len() {
				keep(node.Lines().At(i))
			}
		}
		return ast.WalkContinue, nil
	})
	return changed.String() + change(source[done:])
}
