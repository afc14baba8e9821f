package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The texts of one generated case. Each node says what it is in all of them, so the expected
// result owes nothing to the merge.
const (
	inBase = iota
	inMine
	inTheirs
	inResult
)

type node struct {
	shape    string // a format for its words, or "table", or a list's marker
	words    [4]string
	children []*node // a table's rows, a list's items, or what an item holds
	tight    bool    // no blank line before it, where that is allowed
}

// writer generates a document together with two people's edits to different blocks of it.
type writer struct {
	*rapid.T
	blocks  int
	clashes map[string]bool // if not nil, some blocks are edited by both, and this has their names
}

func (w *writer) oneIn(n int, what string) bool { return rapid.IntRange(1, n).Draw(w.T, what) == n }

func (w *writer) side() int { return rapid.IntRange(inMine, inTheirs).Draw(w.T, "side") }

// words returns a block's words in the texts that have it. One that all have may be edited.
func (w *writer) words(in [4]bool) (words [4]string) {
	w.blocks++
	name := fmt.Sprintf("n%d.", w.blocks)
	for text := range words {
		if in[text] {
			words[text] = fmt.Sprintf("the %s w%d x%d", name, w.blocks*7, w.blocks*13)
		}
	}
	switch {
	case in != everywhere:
	case w.clashes != nil && w.oneIn(4, "clash"):
		w.clashes[name] = true
		words[inMine] += " mine"
		words[inTheirs] += " theirs"
		words[inResult] = words[inMine]
	case w.oneIn(3, "edit"):
		words[inResult] += " edited"
		words[w.side()] = words[inResult]
	}
	return words
}

var everywhere = [4]bool{true, true, true, true}

// siblings fills one table, list or document. Either side may delete a sibling. Only one inserts among
// them, since two inserts at one place are a clash, but that is drawn anew for every table and list.
func (w *writer) siblings(in [4]bool, most int, next func(in [4]bool) *node) (nodes []*node) {
	inserter, kept := w.side(), false
	insert := func() {
		if in == everywhere && w.oneIn(3, "insert") {
			nodes = append(nodes, next([4]bool{inMine: inserter == inMine, inTheirs: inserter == inTheirs, inResult: true}))
		}
	}
	for left := rapid.IntRange(1, most).Draw(w.T, "siblings"); left > 0; left-- {
		insert()
		if in == everywhere && (kept || left > 1) && w.oneIn(6, "delete") {
			// Beside their own insert, the inserter's deletion would be a rewrite.
			nodes = append(nodes, next([4]bool{inBase: true, inMine: inserter == inMine, inTheirs: inserter == inTheirs}))
		} else {
			nodes, kept = append(nodes, next(in)), true
		}
	}
	insert()
	return nodes
}

func (w *writer) table(in [4]bool) *node {
	row := func(in [4]bool) *node { return &node{shape: "| %s | cell |", words: w.words(in)} }
	return &node{shape: "table", words: w.words(in), children: w.siblings(in, 3, row)}
}

func (w *writer) list(in [4]bool, depth int) *node {
	marker := rapid.SampledFrom([]string{"- ", "1. ", "- [ ] "}).Draw(w.T, "marker")
	return &node{shape: "list", children: w.siblings(in, 3, func(in [4]bool) *node {
		item := &node{shape: marker + "%s", words: w.words(in)}
		if depth < 2 && w.oneIn(2, "nested") {
			item.children = []*node{w.list(in, depth+1)}
		} else if w.oneIn(8, "table in an item") {
			item.children = []*node{w.table(in)}
		}
		return item
	})}
}

func (w *writer) document() (texts [4]string) {
	var hasList bool // since the last block that every text has; two lists that met would be one
	nodes := w.siblings(everywhere, 6, func(in [4]bool) *node {
		shape := rapid.SampledFrom([]string{"table", "list", "list", "%s", "%s", "## %s", "> %s", "```\n%s\n```"}).Draw(w.T, "shape")
		if shape == "list" && !hasList {
			hasList = true
			return w.list(in, 0)
		}
		hasList = hasList && in != everywhere
		if shape == "table" || shape == "list" {
			return w.table(in)
		}
		return &node{shape: shape, words: w.words(in), tight: strings.ContainsAny(shape, "#`") && w.oneIn(3, "tight")}
	})
	newline, end := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(w.T, "newline"), rapid.SampledFrom([]string{"", "\n"}).Draw(w.T, "end")
	for text := range texts {
		var lines []string
		for _, n := range nodes {
			own := n.lines(text)
			if len(lines) > 0 && len(own) > 0 && !n.tight {
				lines = append(lines, "")
			}
			lines = append(lines, own...)
		}
		texts[text] = strings.ReplaceAll(strings.Join(lines, "\n")+end, "\n", newline)
	}
	return texts
}

func (n *node) lines(text int) (lines []string) {
	indent := ""
	switch {
	case n.shape == "list":
	case n.words[text] == "":
		return nil
	case n.shape == "table":
		lines = []string{"| " + n.words[text] + " | head |", "|---|---|"}
	default:
		lines = []string{fmt.Sprintf(n.shape, n.words[text])}
		indent = strings.Repeat(" ", strings.Index(n.shape, " ")+1)
	}
	for _, child := range n.children {
		if child.shape == "table" {
			lines = append(lines, "")
		}
		for _, line := range child.lines(text) {
			lines = append(lines, strings.TrimRight(indent+line, " "))
		}
	}
	return lines
}

func readsAs(t fatal, got, want string) bool {
	docs := splitAll(t, got, want)
	return slices.EqualFunc(docs[0].blocks, docs[1].blocks, sameKey)
}

func TestEditsToDifferentBlocksOfTablesAndListsNeverClash(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := (&writer{T: t}).document()
		got, clashes, err := Merge(texts[inBase], texts[inMine], texts[inTheirs])
		if err != nil || clashes != nil || !readsAs(t, got, texts[inResult]) {
			t.Fatalf("base, mine, theirs and the right result are %q\ngot %q, %q, %v", texts, got, clashes, err)
		}
	})
}

func TestAClashHoldsOnlyTheBlocksThatBothEdited(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := &writer{T: t, clashes: map[string]bool{}}
		texts := w.document()
		pieces, err := Pieces(texts[inBase], texts[inMine], texts[inTheirs])
		if kept := choose(pieces, func() int { return keepMine }); err != nil || !readsAs(t, kept, texts[inResult]) {
			t.Fatalf("base, mine, theirs and the right result are %q\nkeeping mine gives %q, %v", texts, kept, err)
		}
		_, clashes := Outcome(pieces)
		for _, c := range clashes {
			for word := range strings.FieldsSeq(c.Mine + " " + c.Theirs) {
				if word[0] == 'n' && !w.clashes[word] {
					t.Fatalf("base, mine, theirs and the right result are %q\n%s is in the clash %q", texts, word, c)
				}
			}
		}
	})
}
