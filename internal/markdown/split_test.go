package markdown

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// fatal is what testing.T and rapid.T have in common.
type fatal interface {
	Helper()
	Fatalf(format string, args ...any)
}

// splitAll splits texts as one merge would, so that their keys compare.
func splitAll(t fatal, texts ...string) (docs []*document) {
	t.Helper()
	keys := newKeyer(texts...)
	for _, text := range texts {
		tree, err := parse(text)
		if err != nil {
			t.Fatalf("parse(%q): %v", text, err)
		}
		docs = append(docs, split(tree, keys))
	}
	return docs
}

func checkSplit(t fatal, text string) {
	t.Helper()
	doc, joined := splitAll(t, text)[0], ""
	for _, b := range doc.blocks {
		if strings.Trim(b.gap, " \t\r\n") != "" && b.previous != nil || b.text == "" {
			t.Fatalf("%q has the gap %q before the block %q", text, b.gap, b.text)
		}
		joined += b.gap + b.text
	}
	if joined += doc.tail; joined != text {
		t.Fatalf("%q joins into %q", text, joined)
	}
}

var splitCases = map[string][]string{
	"prose":       {"# Title", "\n", "one\ntwo", "\n\n\n", "Setext\n---", "\n", "***", "\n"},
	"lists":       {"- a\nlazy", "\n", "  1. b", "\n", "     - [x] c", "\n\n", "  more of a", "\n", "-", "\n", "- - d", ""},
	"table":       {"above", "\n", "a | b\n-|-", "\n", "1 | 2", "\n", "| 3 |", "\n"},
	"code":        {"```\n- a\n\nb\n```", "\n", "    c\n\n    d", "\n\n", "~~~\nopen", "\n\n"},
	"quote":       {"> a\n>\n> - b", "\n\n", "> c", ""},
	"definitions": {"[a]: /a", "\n", "[b]: /b\n  'title'", "\n", "[a] and [b]", "\n"},
	"html":        {"<div>\n- a\n</div>", "\n\n", "<!--\n\n-->", "\n"},
	"endings":     {"- a", "\r\n", "-", "\r\n \r\n", "b", "\r\r", "c  ", "\n"},
	"tabs":        {"-\ta", "\n", "\t-\tb", "\n\n", "\t\tc", "\n"},
}

func TestSplit(t *testing.T) {
	for name, want := range splitCases {
		t.Run(name, func(t *testing.T) {
			doc := splitAll(t, strings.Join(want, ""))[0]
			var got []string
			for _, b := range doc.blocks {
				got = append(got, b.gap, b.text)
			}
			if diff := cmp.Diff(want, append(got[1:], doc.tail)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestSpellingsAreEqual(t *testing.T) {
	for _, texts := range [][2]string{
		{"* a\n* b", "- a\n\n- b\n\n\n"},
		{"_a_ __b__ ~c~", "*a* **b** ~~c~~"},
		{"Title\n===", "# Title #"},
		{"1. a\n1. b", "7) a\n8) b"},
		{"- a\n    - b\n      c", "-   a\n\t- b\nc"},
		{"|a|b|\n|-|:-|\n|1||", "a   | b\n--- | :---\n| 1   |"},
		{`a_b 1. [c] & "d" >`, `a\_b 1\. \[c\] &amp; &quot;d&quot; &gt;`},
		{"a\r\nb\r\n\r\n```\r\nc\r\n```\r\n", "a\nb\n\n```\nc\n```"},
		{"~~~~ go\na\n~~~~", "```go\na"},
		{"    a\n\n", "```\na\n```"},
		{"- [X] a", "* [x]  a"},
		{"a  \nb", "a\\\nb"},
		{"https://example.com <https://example.com>", "[https://example.com](https://example.com) https://example.com"},
		{"> * [X] _a_\nb", ">- [x] *a*\n>  b"},
		{"___", "- - -"},
		{"[A]: </a> 'b'", `[a]: /a "b"`},
	} {
		if docs := splitAll(t, texts[:]...); !slices.EqualFunc(docs[0].blocks, docs[1].blocks, sameKey) {
			t.Errorf("%q and %q differ", texts[0], texts[1])
		}
	}
}

func TestMeaningsDiffer(t *testing.T) {
	for _, texts := range [][2]string{
		{"- a", "1. a"},
		{"- a", "a"},
		{"- [ ] a", "- [x] a"},
		{"- [ ] a", `- \[ \] a`},
		{"- a\n- b", "- a\n  - b"},
		{"# a", "## a"},
		{"*a*", `\*a\*`},
		{"<b>", `\<b>`},
		{"a\nb", "a  \nb"},
		{"[a](/b)", "[a](/c)"},
		{"[a](javascript:b)", "[a](javascript:c)"},
		{"[a]\n\n[a]: /a", "\\[a]\n\n[a]: /a"},
		{"```go\na\n```", "```c\na\n```"},
		{"```\na\n```", "```\n a\n```"},
		{"a|b\n-|-", "a|b\n-|-:"},
		{"a|b\n-|-\n1|2|3", "a|b\n-|-\n1|2|4"},
		{"a|b\n-|-\n1|2", "a|b\n-|-\n1\\|2"},
		{"> - [ ] a", "> - [x] a"},
	} {
		if docs := splitAll(t, texts[:]...); slices.EqualFunc(docs[0].blocks, docs[1].blocks, sameKey) {
			t.Errorf("%q and %q are equal", texts[0], texts[1])
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, parts := range splitCases {
		f.Add(strings.Join(parts, ""))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if Check(text) == nil {
			checkSplit(t, text)
		}
	})
}
