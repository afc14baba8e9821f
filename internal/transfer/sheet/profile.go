package sheet

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/width"
)

// A profile is what sets one tool's tables apart. Whatever it leaves out is read as in any spreadsheet.
// Lists of words are separated by commas, and match in any letter case, with or without accents and punctuation.
type profile struct {
	format string // as the API names the tool
	// A file is the tool's if it has all the headers of one sign. They are joined by " + ".
	signs string

	headers  []headerWords // for each language
	patterns []headerPattern
	// positions gives the roles in order, for a tool that translates its headers and never moves them.
	positions []Role

	values   map[Role]map[string]string // what a priority or an outcome means, by the cell in lower case
	workflow []fixedStatus              // in order, for a tool with statuses of its own
	lists    []string                   // headers, in plain form, that come once for each of a card's values
	reasons  []string                   // headers, in plain form, of fields that stay fields, though a value may be the outcome "dropped"
	blanks   []string                   // cells that stand for nothing
	noise    *regexp.Regexp             // is cut from cells, other than texts
	label    *regexp.Regexp             // splits a label into "name" and "color"
	comment  *regexp.Regexp             // splits a comment into "date", "by" and "text"
	markup   func(c *converter, text string) string
	outline  *outline

	dateOrder     string // of dates such as 01/02/2024, where the tool has only one
	instants      bool   // a due date at midnight is a moment like any other, and not a whole day
	brackets      bool   // lists are written as [a, b]
	manyAssignees bool   // commas separate assignees, whatever the header
	inOrder       bool   // rows come in the order of their columns
	nested        bool   // subtasks come below their parent, and are in its column
	statusDecides bool   // a date or an outcome cannot finish a card that its status leaves open
	datesDecide   bool   // a status whose cards all have a finish date is done, whatever its name
	unquoted      bool   // cells between tabs are written as they are, so one can start with a quote
	accountIDs    bool   // fields of people are followed by fields of their ids

	index func() map[string]guess
}

// headerWords has the headers that suggest each role, likeliest first.
type headerWords map[Role]string

// A headerPattern is matched against the plain form of a header that no word names.
type headerPattern struct {
	role    Role
	pattern *regexp.Regexp
}

type fixedStatus struct{ name, kind string }

type guess struct {
	role Role
	rank int
}

// compiled indexes a profile's headers when they are first needed. Its own come before those of any spreadsheet.
func compiled(p profile) *profile {
	p.index = sync.OnceValue(func() map[string]guess {
		index := map[string]guess{}
		for tier, words := range slices.Concat(p.headers, commonHeaders, jiraLanguages) {
			for role, names := range words {
				if tier >= len(p.headers)+len(commonHeaders) && (role == Outcome || role == Rank) {
					continue // elsewhere, a resolution is free text and a rank is a score
				}
				for rank, name := range strings.Split(names, ", ") {
					if _, taken := index[squeezed(name)]; !taken {
						index[squeezed(name)] = guess{role, 100*tier + rank}
					}
				}
			}
		}
		return index
	})
	return &p
}

// recognize names the tool that wrote a header row.
func recognize(header []string) *profile {
	present := map[string]bool{}
	for _, cell := range header[:min(len(header), maxFields)] {
		if len(cell) <= maxHeaderBytes {
			present[squeezed(cell)] = true
		}
	}
	for _, tool := range tools {
		for sign := range strings.SplitSeq(tool.signs, ", ") {
			if !slices.ContainsFunc(strings.Split(sign, " + "), func(name string) bool { return !present[squeezed(name)] }) {
				return tool
			}
		}
	}
	return spreadsheet
}

// No header that means something is longer.
const maxHeaderBytes = 400

// roleOf gives Text for a header that suggests nothing.
func (p *profile) roleOf(header string) guess {
	if len(header) > maxHeaderBytes {
		return guess{role: Text}
	}
	header = width.Fold.String(header)
	name, wrapped := caption(header)
	found, known := p.index()[squeezed(name)]
	if known && (!wrapped || slices.Contains(rolesOfCustomFields, found.role)) {
		return found
	}
	words := plain(header)
	for _, candidate := range p.patterns {
		if !wrapped && candidate.pattern.MatchString(words) {
			return guess{role: candidate.role}
		}
	}
	return guess{role: Text}
}

// A custom field with any other familiar name, such as "State", is still somebody's own.
var rolesOfCustomFields = []Role{Estimate, Start, Parent, Blocked, Rank, Ignore}

// caption is a header without the wrapping of a custom field, and whether it had that.
func caption(header string) (name string, wrapped bool) {
	header = strings.Join(strings.Fields(header), " ")
	if parts := customFieldHeader.FindStringSubmatch(header); parts != nil {
		return parts[1] + parts[2], true
	}
	return header, false
}

// Formats lists the names that Layout.Format can have.
func Formats() []string {
	formats := []string{"stages"}
	for _, tool := range tools {
		formats = append(formats, tool.format)
	}
	return formats
}
