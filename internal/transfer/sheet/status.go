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
	dropped                  int  // of those that are finished
	passed                   bool // cards were created or started in it

	kind string // once all rows have been read
}

const noStatus = "No status"

// note finds the statuses that a row names.
func (s *statuses) note(in *parsedRow) {
	in.record.status = s.named(cmp.Or(in.status, noStatus))
	s.all[in.record.status].category = cmp.Or(s.all[in.record.status].category, in.kind)
	if in.createdIn != "" {
		in.record.createdIn = new(s.named(in.createdIn))
		s.all[*in.record.createdIn].passed = true
	}
	if in.startedIn != "" {
		in.record.startedIn = new(s.named(in.startedIn))
		s.all[*in.record.startedIn].passed, s.all[*in.record.startedIn].kind = true, "doing"
	}
}

func (s *statuses) named(name string) int {
	name = cmp.Or(strings.Join(strings.Fields(name), " "), noStatus)
	i, known := s.byName[matchKey(name)]
	if !known {
		if s.byName == nil {
			s.byName = map[string]int{}
		}
		i, s.all = len(s.all), append(s.all, status{name: name})
		s.byName[matchKey(name)] = i
	}
	return i
}

// entryStatus is the one status for waiting work. It is -1 if there are none or several,
// or if its name, such as "Reopened" or "No status", does not say that new cards begin there.
func (c *converter) entryStatus() int {
	all, waits := c.statuses.all, func(s status) bool { return s.kind == "todo" && s.isUsed() }
	first := slices.IndexFunc(all, waits)
	if first < 0 || slices.ContainsFunc(all[first+1:], waits) {
		return -1
	}
	if name := all[first].name; draft.KindInName(name) == "todo" || c.placeInWorkflow(name) >= 0 || plain(name) == "new" || plain(name) == "inbox" {
		return first
	}
	return -1
}

func (s status) isUsed() bool { return s.cards > 0 || s.passed }

// countCards first puts subtasks that have no status in their parent's.
func (c *converter) countCards() {
	all := c.statuses.all
	for i := range c.records {
		r := &c.records[i]
		if parent := c.board.Cards[i].Parent; c.tool.nested && parent != nil && all[r.status].name == noStatus {
			r.status = c.records[*parent].status
		}
		all[r.status].cards++
		if !r.started.IsZero() {
			all[r.status].started++
		}
		if !r.finished.IsZero() || c.tool.statusDecides && (r.outcome == "done" || r.outcome == "dropped") {
			all[r.status].finished++
		}
		if r.canceled {
			all[r.status].dropped++
		}
	}
	if len(all) == 1 && all[0].name == noStatus { // a plain list
		all[0].name, c.statuses.byName = "To do", map[string]int{"to do": 0}
	}
	for i, s := range all {
		all[i].kind = c.choices.KindOf(s.name, c.guessKind(s))
	}
}

// guessKind trusts the file's category, then the tool's workflow, then the name, then the cards' dates.
func (c *converter) guessKind(s status) string {
	named, category := draft.KindInName(s.name), draft.KindInName(s.category)
	switch place := c.placeInWorkflow(s.name); {
	case slices.Contains(draft.Kinds, s.category):
		return s.category
	case s.kind != "":
		return s.kind
	case place >= 0:
		return c.tool.workflow[place].kind
	case named == "dropped" || plain(s.name) == "backlog": // Jira puts dropped work under Done, and teams often miscategorise Backlog
		return named
	case c.tool.datesDecide && s.cards > 0 && s.finished == s.cards && s.dropped == 0:
		return "done"
	case cmp.Or(category, named) != "":
		return cmp.Or(category, named)
	case s.cards == 0 || s.name == noStatus || plain(s.name) == "reopened":
	case s.dropped == s.cards:
		return "dropped"
	case s.finished == s.cards:
		return "done"
	case s.started == s.cards:
		return "doing"
	}
	return "todo"
}

func (c *converter) placeInWorkflow(name string) int {
	return slices.IndexFunc(c.tool.workflow, func(s fixedStatus) bool { return strings.EqualFold(s.name, name) })
}

// markedKind is the kind of column that a row's own marks put it in, if its status lags behind them.
func (c *converter) markedKind(r *record) string {
	kind, marked := c.statuses.all[r.status].kind, r.outcome
	if marked == "" && !r.finished.IsZero() && !r.finished.After(c.choices.Now) {
		marked = map[bool]string{false: "done", true: "dropped"}[r.canceled]
	}
	if slices.Index(draft.Kinds, marked) <= slices.Index(draft.Kinds, kind) {
		return ""
	}
	if kind != "done" && c.overrulesMarks(c.statuses.all[r.status]) {
		if r.outcome != "" && r.finished.IsZero() { // a date has a warning of its own
			c.warn(r.line, "Resolutions were left out where the card's status says that it is still open.")
		}
		return ""
	}
	return marked
}

// overrulesMarks is true where a status is known to be open, so that a row's marks are left from before it was reopened.
func (c *converter) overrulesMarks(s status) bool {
	isKnown := draft.KindInName(s.name) != "" || c.placeInWorkflow(s.name) >= 0 || c.choices.Kinds[s.name] != "" || plain(s.name) == "reopened"
	return s.category != "" || c.tool.statusDecides && isKnown
}

var addedColumns = map[string]string{"doing": "In Progress", "done": "Done", "dropped": "Dropped"}

// statusOfKind is the first of that kind in the board's order. If there is none, or a name is given, it adds one.
func (c *converter) statusOfKind(kind, name string) int {
	if name == "" {
		found := -1
		for i, s := range c.statuses.all {
			if s.kind == kind && s.isUsed() && (found < 0 || c.compareStatuses(s, c.statuses.all[found]) < 0) {
				found = i
			}
		}
		if found >= 0 {
			return found
		}
	}
	name = draft.Shorten(cmp.Or(name, addedColumns[kind]), draft.MaxName)
	if i, taken := c.statuses.byName[matchKey(name)]; taken && c.statuses.all[i].kind != kind && c.choices.Kinds[name] == "" {
		name += " (" + kind + ")"
	}
	i := c.statuses.named(name)
	if s := &c.statuses.all[i]; !s.isUsed() {
		s.kind, s.passed = c.choices.KindOf(name, kind), true
		c.board.Warnings.AddFor("column", name, "Columns were added for work that the file marks as started, finished or dropped.")
	}
	return i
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

func (c *converter) compareStatuses(a, b status) int {
	byKind := slices.Index(draft.Kinds, a.kind) - slices.Index(draft.Kinds, b.kind)
	switch first, second := c.placeInWorkflow(a.name), c.placeInWorkflow(b.name); {
	case byKind != 0 || c.tool.inOrder:
		return byKind
	case first >= 0 || second >= 0:
		return cmp.Compare(uint(first), uint(second)) // those outside the workflow come last
	}
	return usualPlace(a.name) - usualPlace(b.name)
}

// addColumns returns the column of each status.
func (c *converter) addColumns() []int {
	used := slices.DeleteFunc(slices.Clone(c.statuses.all), func(s status) bool { return !s.isUsed() })
	slices.SortStableFunc(used, c.compareStatuses)
	places := make([]int, len(c.statuses.all))
	for place, s := range used {
		c.board.Columns, places[c.statuses.named(s.name)] = append(c.board.Columns, draft.Column{Name: s.name, Kind: s.kind}), place
	}
	return places
}
