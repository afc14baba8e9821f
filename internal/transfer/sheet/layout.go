package sheet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

// A Layout is how a file's header was understood: its format, and what each field holds.
type Layout struct {
	Format string // one of Formats
	Fields []Field
	// DateOrder is how dates such as 01/02/2024 are read, if the file has any.
	// It is "ambiguous" where that has to be chosen.
	DateOrder string

	tool       *profile
	rows       int
	dateOrders []string // those that the file's dates allow
}

// A Field is one column of the file. Several can have the same header.
type Field struct {
	Header  string
	Role    Role
	Type    string // of a custom field
	Example string // its first value

	name   string // the header, without a custom field's wrapping
	chosen bool   // its role is not a guess
	varies bool   // it has another value than its example

	datesChange bool // it says when its row last changed, even if another field has the role Updated
	givesReason bool // some of its values mean that the work was dropped, beside its role

	statedType  string   // by the header, in our own export
	isList      bool     // each cell can hold several of a multi-select's options
	dateOrders  []string // those that a custom field's dates allow
	decimalMark string

	// Of the first values, how many are of each sort.
	values, dates, numbers, flags int
	priorities                    int
	serials                       int // numbers that could be dates, as a spreadsheet counts days
	alone                         int // those in a row where the field before is empty
}

// survey looks at every row, to learn which fields are used, and what sort of values they hold.
func survey(t *table) (*Layout, error) {
	layout := &Layout{tool: t.tool}
	for i, header := range t.headers() {
		header = cmp.Or(strings.Join(strings.Fields(unescape(strings.TrimSpace(header))), " "), fmt.Sprint("Column ", i+1))
		name, statedType := header, ""
		if layout.isExport() {
			name, statedType = cutType(header)
		}
		name, _ = caption(name)
		layout.Fields = append(layout.Fields, Field{Header: header, name: draft.Shorten(name, draft.MaxName), statedType: statedType})
	}
	return layout, t.eachRow(func(r row) error {
		if layout.rows++; layout.rows > draft.MaxCards {
			return draft.Unreadable("The file has more than %d rows, which is the most that can be imported. Split it into several boards.", draft.MaxCards)
		}
		for i := range min(len(r.cells), len(layout.Fields)) {
			if cell := r.cell(i); !layout.isBlank(cell) {
				layout.Fields[i].note(t.tool, cell, r.cell(i-1) == "")
			}
		}
		return nil
	})
}

func (f *Field) note(tool *profile, cell string, alone bool) {
	const sampled = 200
	if f.Example == "" {
		f.Example = strings.Clone(draft.Shorten(unescape(cell), 80))
	} else if !f.varies {
		f.varies = f.Example != draft.Shorten(unescape(cell), 80)
	}
	if f.values == sampled || isPlaceholder(cell) {
		return
	}
	if f.values++; alone {
		f.alone++
	}
	if isDate(cell) {
		f.dates++
	} else if _, ok := parseDate(cell); ok {
		f.serials++
	}
	if _, ok := parseNumber(cell); ok {
		f.numbers++
	}
	if _, ok := parseFlag(cell); ok {
		f.flags++
	}
	if _, known := tool.priority(draft.Shorten(cell, draft.MaxName)); known {
		f.priorities++
	}
}

func (l *Layout) isExport() bool { return l.tool == laneway }

// isExportedField is true of a custom field in our own export, which stays one whatever its name and values suggest.
func (l *Layout) isExportedField(i int) bool {
	return l.isExport() && !isExportHeader(l.Fields[i].Header)
}

// isBlank is true of the ways in which programs write an empty cell.
func (l *Layout) isBlank(cell string) bool {
	return cell == "" || !l.isExport() && (cell == "[]" || cell == "{}") || slices.Contains(l.tool.blanks, cell)
}

// assign gives each field the role that was chosen for its header, or else a guess.
func (l *Layout) assign(choices draft.Choices) error {
	l.guessRoles()
	if l.tool == spreadsheet {
		l.guessStages()
	}
	for i := range l.Fields {
		if !l.isExportedField(i) {
			l.Fields[i].Role = l.Fields[i].roleByValues()
		}
	}
	for _, header := range slices.Sorted(maps.Keys(choices.Fields)) {
		if err := l.choose(header, Role(choices.Fields[header])); err != nil && !choices.Earlier[header] {
			return err
		}
	}
	for i := range l.Fields {
		field := &l.Fields[i]
		field.datesChange = field.Role == Updated || field.datesChange && !field.chosen
		field.givesReason = field.Role != Ignore && slices.Contains(l.tool.reasons, plain(field.Header))
	}
	if l.Format = l.tool.format; l.has(Stage) {
		l.Format = "stages"
	}
	return nil
}

func (l *Layout) choose(header string, role Role) error {
	named := func(f Field) bool { return strings.EqualFold(f.Header, strings.TrimSpace(header)) }
	if !slices.Contains(Roles, role) {
		return draft.Unreadable("“%s” cannot be read as “%s”. The choices are %v.", draft.Shorten(header, 40), draft.Shorten(string(role), 40), Roles)
	} else if !slices.ContainsFunc(l.Fields, named) {
		return draft.Unreadable("The file has no field with the header “%s”.", draft.Shorten(header, 40))
	}
	for i, field := range l.Fields {
		if named(field) {
			l.Fields[i].Role, l.Fields[i].chosen = role, true
		} else if field.Role == role && role.isSingle() && !field.chosen {
			l.Fields[i].Role = runnerUp(role)
		}
	}
	return nil
}

func (l *Layout) guessRoles() {
	guesses, best := make([]guess, len(l.Fields)), map[Role]int{}
	for i, field := range l.Fields {
		guesses[i] = l.guessAt(i)
		if field.Example == "" && guesses[i].role != Status && guesses[i].role != Title {
			guesses[i].rank += 100_000 // a field that is in use comes first
		}
		if known, seen := best[guesses[i].role]; !seen || guesses[i].rank < known {
			best[guesses[i].role] = guesses[i].rank
		}
	}
	for i, found := range guesses {
		l.Fields[i].datesChange = found.role == Updated
		if l.Fields[i].Role = found.role; found.role.isSingle() && found.rank > best[found.role] {
			l.Fields[i].Role = runnerUp(found.role)
		}
	}
}

func (l *Layout) guessAt(i int) guess {
	switch header := l.Fields[i].Header; {
	case len(l.tool.positions) == len(l.Fields) && l.tool.roleOf(l.Fields[0].Header).role != Key:
		return guess{role: l.tool.positions[i]}
	case l.isExportedField(i):
		return guess{role: Text}
	default:
		return l.tool.roleOf(header)
	}
}

// runnerUp is the role of a field that would have had this one, if another had not.
func runnerUp(role Role) Role {
	if role == Updated || role == Rank {
		return Ignore
	}
	return Text
}

// roleByValues corrects a guess that the field's values speak against.
func (f Field) roleByValues() Role {
	switch {
	case f.values == 0:
	case f.flags == f.values && (f.Role == Text || f.Role == Finished) && f.namesFinish():
		return Outcome
	case f.numbers == f.values && f.Role == Comment, f.varies && f.Role == Board, f.priorities == 0 && f.Role == Priority:
		return Text
	case f.Role == Text && !f.varies && f.Example == "0":
		return Ignore
	}
	return f.Role
}

// beginsKeys is true of a field such as Jira's "Project key". The cards' keys repeat it, so nothing of it is lost.
func (l *Layout) beginsKeys(field Field) bool {
	return slices.ContainsFunc(l.Fields, func(f Field) bool { return f.Role == Key && strings.HasPrefix(f.Example, field.Example+"-") })
}

func (l *Layout) has(role Role) bool {
	return slices.ContainsFunc(l.Fields, func(f Field) bool { return f.Role == role })
}

func (l *Layout) require(line int) error {
	var missing Role
	switch {
	case l.has(Stage) && l.has(Status):
		return draft.Unreadable("A card's column can come from a status or from stage dates, but not from both. Choose one.")
	case !l.has(Title) && (!l.has(Stage) || !l.has(Key) && !l.has(ID)):
		missing = Title
	case !l.has(Status) && !l.has(Stage) && !l.has(Outcome) && (l.tool == spreadsheet || l.tool.statusDecides):
		missing = Status
	default:
		return nil
	}
	return draft.Unreadable("No field of the header on line %d looks like the %s. It has %s. Choose which one is the %[2]s, or rename it.",
		line, missing, l.list(8, func(Field) bool { return true }))
}

// list names the first few fields that are wanted.
func (l *Layout) list(limit int, wanted func(Field) bool) string {
	var names []string
	for _, field := range l.Fields {
		if name := "“" + draft.Shorten(field.Header, 40) + "”"; wanted(field) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
	}
	return strings.Join(names, ", ")
}
