package markdown

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
)

var tagName = regexp.MustCompile(`[a-z]+`)

// missingEnd returns the line that would end a block left open, which would otherwise
// swallow whatever a merge puts after it. Inside an item or a quote, that ends it.
func (t *tree) missingEnd(node ast.Node) string {
	if node.Parent() != t.root {
		return ""
	}
	switch node := node.(type) {
	case *ast.FencedCodeBlock:
		if !t.closed[node] {
			opening := bytes.TrimLeft(t.source[t.start(node):], " \t")
			return string(opening[:len(opening)-len(bytes.TrimLeft(opening, string(opening[:1])))])
		}
	case *ast.HTMLBlock:
		if html, end := t.html(node); !node.HasClosure() && !strings.Contains(strings.ToLower(html), end) {
			return end
		}
	}
	return ""
}

// html returns a block's HTML, and what ends its kind of block if a blank line does not.
func (t *tree) html(node *ast.HTMLBlock) (html, end string) {
	html = t.content(node)
	if node.HasClosure() {
		html += string(node.ClosureLine.Value(t.source))
	}
	switch node.HTMLBlockType {
	case ast.HTMLBlockType1:
		end = "</" + tagName.FindString(strings.ToLower(html)) + ">"
	case ast.HTMLBlockType2:
		end = "-->"
	case ast.HTMLBlockType3:
		end = "?>"
	case ast.HTMLBlockType4:
		end = ">"
	case ast.HTMLBlockType5:
		end = "]]>"
	}
	return strings.TrimSpace(html), end
}
