package card

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"example.com/laneway/internal/markdown"
)

// MarkedText is plain text, with the places where a search's words are.
type MarkedText struct {
	Text   string      `json:"text" example:"Fix the login page"`
	Ranges []TextRange `json:"ranges" doc:"In order, and never overlapping"`
}

type TextRange struct {
	Start int `json:"start" example:"8" doc:"In Unicode code points, from 0"`
	End   int `json:"end" example:"13" doc:"The first code point after the match"`
}

const (
	excerptLength = 160
	excerptLead   = 30 // characters before the first match, at most
)

// highlight marks each place where one of the query's words is.
func highlight(text, query string) MarkedText {
	folded, origins := fold(text)
	var found []TextRange
	words, _ := fold(query)
	for word := range strings.FieldsSeq(words) {
		for from := 0; ; {
			at := strings.Index(folded[from:], word)
			if at < 0 {
				break
			}
			start := from + at
			from = start + len(word)
			// Accents that follow the last letter belong to it.
			found = append(found, TextRange{origins[start], max(origins[from-1]+1, origins[from])})
		}
	}

	slices.SortFunc(found, func(a, b TextRange) int { return cmp.Compare(a.Start, b.Start) })
	merged := []TextRange{}
	for _, next := range found {
		if last := len(merged) - 1; last >= 0 && next.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, next.End)
		} else {
			merged = append(merged, next)
		}
	}
	return MarkedText{Text: text, Ranges: merged}
}

// excerpt is the line around the first match in some Markdown, as its reader sees it.
func excerpt(source, query string) MarkedText {
	whole := highlight(markdown.Excerpt(source, len(source)), query)
	if len(whole.Ranges) == 0 { // the match is not in what is shown, but perhaps in a link's address
		whole = highlight(strings.Join(strings.Fields(source), " "), query)
	}
	text := []rune(whole.Text)
	var start int
	if len(whole.Ranges) > 0 && whole.Ranges[0].Start > excerptLead {
		start = whole.Ranges[0].Start - excerptLead
		start += slices.Index(text[start:start+excerptLead], ' ') + 1
	}
	end := min(start+excerptLength, len(text))
	line := string(text[start:end])
	if start > 0 {
		line = "…" + line
	}
	if end < len(text) {
		line += "…"
	}
	return highlight(line, query)
}

var plainLetters = map[rune]string{'ς': "σ", 'ı': "i", 'ø': "o", 'ł': "l", 'đ': "d", 'ß': "ss", 'æ': "ae", 'œ': "oe"}

// fold does what fold_text does in SQL, which cannot say where a letter came from. For each byte of the
// result, and for its end, origins has the number of the code point in text.
func fold(text string) (folded string, origins []int) {
	var out strings.Builder
	for i, original := range []rune(text) {
		for _, r := range norm.NFKD.String(string(original)) {
			if r = unicode.ToLower(r); r < '\u0300' || r > '\u036f' {
				out.WriteString(cmp.Or(plainLetters[r], string(r)))
			}
		}
		for len(origins) < out.Len() {
			origins = append(origins, i)
		}
	}
	return out.String(), append(origins, utf8.RuneCountInString(text))
}
