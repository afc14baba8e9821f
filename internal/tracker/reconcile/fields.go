// Package reconcile decides what a card and its issue must change to be in step. It is pure.
package reconcile

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/laneway/internal/markdown"
)

// GitHub's limits, in characters. A body leaves room for a marker.
const (
	maxTitle = 256
	maxBody  = 65536 - 64
	maxLabel = 50
)

// Fields is what is kept in step, as one side has it.
type Fields struct {
	Title  string `json:"title"`
	Body   string `json:"body"`
	Closed bool   `json:"closed"`
	Labels Labels `json:"labels"`
}

func (f Fields) Equal(other Fields) bool {
	return f.Title == other.Title && f.Body == other.Body && f.Closed == other.Closed && f.Labels.Equal(other.Labels)
}

// Labels is a set of names. Both sides ignore their case.
type Labels []string

func (l Labels) Equal(other Labels) bool { return len(l.minus(other)) == 0 && len(other.minus(l)) == 0 }

func (l Labels) minus(other Labels) Labels {
	return slices.DeleteFunc(append(Labels{}, l...), func(name string) bool {
		return slices.ContainsFunc(other, func(o string) bool { return strings.EqualFold(name, o) })
	})
}

// withDiff returns l with the additions and removals that turn from into to.
func (l Labels) withDiff(from, to Labels) Labels {
	kept := l.minus(from.minus(to))
	return append(kept, to.minus(from).minus(kept)...)
}

// Normalize removes differences that do not count as a change to a text: line endings, and trailing space.
// It also replaces NUL, which the database cannot hold.
func Normalize(text string) string {
	return strings.TrimRight(normalizer.Replace(text), " \t\n")
}

var normalizer = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD")

func issueTitle(title string) string {
	runes := []rune(strings.Join(strings.Fields(title), " "))
	if len(runes) > maxTitle {
		runes = append(runes[:maxTitle-1], '…')
	}
	return string(runes)
}

func cardTitle(title string) string { return cmp.Or(strings.TrimSpace(title), "Untitled") }

// cardBody shows a body that would be unsafe to parse as a block of code.
func cardBody(body string) string {
	if markdown.Check(body) == nil {
		return body
	}
	return "    " + strings.ReplaceAll(body, "\n", "\n    ")
}

func bodyFits(body string) bool     { return utf8.RuneCountInString(body) <= maxBody }
func labelTooLong(name string) bool { return utf8.RuneCountInString(name) > maxLabel }
