package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// checkMarks refuses a paragraph whose inline marks nest too deep or stay open in great
// number: parsers recurse on the first, and search the rest of the paragraph for each of the
// second. It pairs marks more roughly than they do, so that it takes one pass.
func checkMarks(text string) error {
	var brackets, targets, tags, stars, underscores, tildes nesting
	all := [...]*nesting{&brackets, &targets, &tags, &stars, &underscores, &tildes}
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '[':
			brackets.open()
		case ']':
			brackets.close()
		case '(':
			if i > 0 && text[i-1] == ']' {
				targets.open()
			}
		case ')':
			targets.close()
		case '<':
			if next, _ := utf8.DecodeRuneInString(text[i+1:]); next == '!' || next == '?' || unicode.IsLetter(next) {
				tags.open()
			}
		case '>':
			tags.close()
		case '*':
			i += stars.emphasis(text, i) - 1
		case '_':
			i += underscores.emphasis(text, i) - 1
		case '~':
			i += tildes.emphasis(text, i) - 1
		}
	}
	unclosed := 0
	for _, marks := range all {
		if marks.deepest > MaxDepth {
			return errDeepMarks
		}
		unclosed += len(marks.inside)
	}
	if unclosed > maxUnclosed {
		return errUnclosed
	}
	return nil
}

// nesting follows one kind of mark. Only closed pairs count as depth, since a pasted log may
// well open a few hundred brackets and close none.
type nesting struct {
	inside  []int32 // for each open mark, the depth of the pairs closed after it
	deepest int32
}

func (n *nesting) open() { n.inside = append(n.inside, 0) }

func (n *nesting) close() {
	last := len(n.inside) - 1
	if last < 0 {
		return
	}
	depth := n.inside[last] + 1
	n.inside = n.inside[:last]
	n.deepest = max(n.deepest, depth)
	if last > 0 {
		n.inside[last-1] = max(n.inside[last-1], depth)
	}
}

// emphasis takes in the run of marks that starts at text[start], and returns its length.
func (n *nesting) emphasis(text string, start int) int {
	rest := strings.TrimLeft(text[start:], text[start:start+1])
	length := len(text) - start - len(rest)
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(rest)
	opens, closes := flanks(after, before), flanks(before, after)
	if text[start] == '_' && isWordRune(before) && isWordRune(after) {
		return length // snake_case
	}
	closing := closes && len(n.inside) > 0
	for range length {
		if closing {
			n.close()
		} else if opens {
			n.open()
		}
	}
	return length
}

// flanks reports whether a mark between the two runes can emphasise the inner one.
func flanks(inner, outer rune) bool {
	return inner != utf8.RuneError && !unicode.IsSpace(inner) && (isWordRune(inner) || !isWordRune(outer))
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
