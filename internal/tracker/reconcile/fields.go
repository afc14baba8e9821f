// Package reconcile decides what a card and its issue must change to be in step. It is pure.
package reconcile

import (
	"cmp"
	"slices"
	"strings"

	"example.com/laneway/internal/markdown"
)

// Fields is what is kept in step, as one side has it.
type Fields struct {
	Title  string `json:"title"`
	Body   string `json:"body"`
	Closed bool   `json:"closed"`
	// Dropped says that it was closed without being done.
	Dropped bool   `json:"dropped,omitempty"`
	Labels  Labels `json:"labels"`
}

func (f Fields) Equal(other Fields) bool {
	return f.Title == other.Title && f.Body == other.Body && f.Closed == other.Closed && f.Dropped == other.Dropped && f.Labels.Equal(other.Labels)
}

// Labels is a set of names. Both sides ignore their case.
type Labels []string

func (l Labels) Equal(other Labels) bool { return len(l.Minus(other)) == 0 && len(other.Minus(l)) == 0 }

func (l Labels) Has(name string) bool {
	return slices.ContainsFunc(l, func(own string) bool { return strings.EqualFold(name, own) })
}

func (l Labels) Minus(other Labels) Labels {
	return slices.DeleteFunc(append(Labels{}, l...), other.Has)
}

// withDiff returns l with the additions and removals that turn from into to.
func (l Labels) withDiff(from, to Labels) Labels {
	kept := l.Minus(from.Minus(to))
	return append(kept, to.Minus(from).Minus(kept)...)
}

// Normalize removes differences that do not count as a change to a text: line endings, and trailing space.
// It also replaces NUL, which the database cannot hold.
func Normalize(text string) string {
	return strings.TrimRight(normalizer.Replace(text), " \t\n")
}

var normalizer = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD")

func cardTitle(title string) string { return cmp.Or(strings.TrimSpace(title), "Untitled") }

// CardBody shows a body that would be unsafe to parse as a block of code.
func CardBody(body string) string {
	if markdown.Check(body) == nil {
		return body
	}
	return "    " + strings.ReplaceAll(body, "\n", "\n    ")
}
