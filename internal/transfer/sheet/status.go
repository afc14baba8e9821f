package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

// statuses are the columns that rows name, in the order first met.
type statuses struct {
	all    []status
	byName map[string]int
}

type status struct {
	name, category           string
	cards, started, finished int
}

const noStatus = "No status"

func (s *statuses) add(in *parsedRow) int {
	name := cmp.Or(strings.Join(strings.Fields(in.status), " "), noStatus)
	i, known := s.byName[matchKey(name)]
	if !known {
		if s.byName == nil {
			s.byName = map[string]int{}
		}
		i, s.all = len(s.all), append(s.all, status{name: name, category: in.kind})
		s.byName[matchKey(name)] = i
	}
	s.all[i].cards++
	if !in.record.started.IsZero() {
		s.all[i].started++
	}
	if !in.record.finished.IsZero() {
		s.all[i].finished++
	}
	return i
}

// kind trusts the file's category, then the name, then the cards' dates.
func (s status) kind() string {
	named, category := draft.KindInName(s.name), draft.KindInName(s.category)
	switch {
	case slices.Contains(draft.Kinds, s.category):
		return s.category
	case named == "dropped" || plain(s.name) == "backlog": // Jira puts dropped work under Done, and teams often miscategorise Backlog
		return named
	case cmp.Or(category, named) != "":
		return cmp.Or(category, named)
	case s.finished == s.cards:
		return "done"
	case s.started == s.cards:
		return "doing"
	}
	return "todo"
}

// A table does not say in which order its statuses come, but most workflows agree on these.
var usualOrder = []*regexp.Regexp{
	regexp.MustCompile(`no status|triage|inbox|idea|icebox|new`),
	regexp.MustCompile(`backlog`),
	regexp.MustCompile(`open|to ?do|analy|design`),
	regexp.MustCompile(`progress|doing|done`),
	nil, // any other
	regexp.MustCompile(`review`),
	regexp.MustCompile(`test|qa`),
	regexp.MustCompile(`staging|deploy|release|closed`),
}

func usualPlace(name string) int {
	name = plain(name)
	if i := slices.IndexFunc(usualOrder, func(words *regexp.Regexp) bool { return words != nil && words.MatchString(name) }); i >= 0 {
		return i
	}
	return slices.Index(usualOrder, nil)
}

// addColumns returns the column of each status.
func (c *converter) addColumns() []int {
	var columns []draft.Column
	started := false
	for _, s := range c.statuses.all {
		column := draft.Column{Name: s.name, Kind: c.choices.KindOf(s.name, s.kind())}
		columns, started = append(columns, column), started || s.started > 0 && column.Kind != "todo"
	}
	const doing = "In Progress"
	if _, taken := c.statuses.byName[matchKey(doing)]; started && !taken && firstOfKind(columns, "doing") < 0 {
		columns = append(columns, draft.Column{Name: doing, Kind: c.choices.KindOf(doing, "doing")})
		c.board.Warnings.Add("The column “In Progress” was added, to hold the dates on which cards were started.")
	}

	c.board.Columns = slices.Clone(columns)
	slices.SortStableFunc(c.board.Columns, func(a, b draft.Column) int {
		byKind := slices.Index(draft.Kinds, a.Kind) - slices.Index(draft.Kinds, b.Kind)
		if c.exact { // its rows are in the columns' order
			return byKind
		}
		return cmp.Or(byKind, usualPlace(a.Name)-usualPlace(b.Name))
	})
	places := make([]int, len(columns))
	for i, column := range columns {
		places[i] = slices.Index(c.board.Columns, column)
	}
	return places
}

func firstOfKind(columns []draft.Column, kind string) int {
	return slices.IndexFunc(columns, func(c draft.Column) bool { return c.Kind == kind })
}
