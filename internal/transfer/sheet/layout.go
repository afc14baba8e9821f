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
	Format string // "jira", "linear", "stages" or "spreadsheet"
	Fields []Field
	// DateOrder is how dates such as 01/02/2024 are read, if the file has any.
	// It is "ambiguous" where that has to be chosen.
	DateOrder string

	rows  int
	exact bool // our own export, whose spaces must be kept
}

// A Field is one column of the file. Several can have the same header.
type Field struct {
	Header  string
	Role    Role
	Example string // its first value

	values, dates int
	serials       int // numbers that could be dates, as a spreadsheet counts days
}

// survey looks at every row, to learn which fields are used, and which hold dates.
func survey(t *table) (*Layout, error) {
	layout := &Layout{Fields: make([]Field, len(t.header.cells))}
	for i := range layout.Fields {
		layout.Fields[i].Header = cmp.Or(strings.Join(strings.Fields(unescape(t.header.cell(i))), " "), fmt.Sprint("Column ", i+1))
	}
	const sampled = 200 // values of a field
	return layout, t.eachRow(func(r row) error {
		if layout.rows++; layout.rows > draft.MaxCards {
			return draft.Unreadable("The file has more than %d rows, which is the most that can be imported. Split it into several boards.", draft.MaxCards)
		}
		for i := range min(len(r.cells), len(layout.Fields)) {
			field, cell := &layout.Fields[i], r.cell(i)
			if field.Example == "" {
				field.Example = strings.Clone(draft.Shorten(unescape(cell), 80))
			}
			if field.values < sampled && !isPlaceholder(cell) {
				if field.values++; isDate(cell) {
					field.dates++
				} else if _, ok := parseDate(cell); ok {
					field.serials++
				}
			}
		}
		return nil
	})
}

// assign gives each field the role that was chosen for its header, or else a guess.
func (l *Layout) assign(chosen map[string]string) error {
	l.guessRoles()
	l.guessStages()
	for _, header := range slices.Sorted(maps.Keys(chosen)) {
		role := Role(chosen[header])
		named := func(f Field) bool { return strings.EqualFold(f.Header, strings.TrimSpace(header)) }
		if !slices.Contains(Roles, role) {
			return draft.Unreadable("“%s” cannot be read as “%s”. The choices are %v.", draft.Shorten(header, 40), draft.Shorten(string(role), 40), Roles)
		} else if !slices.ContainsFunc(l.Fields, named) {
			return draft.Unreadable("The file has no field with the header “%s”.", draft.Shorten(header, 40))
		}
		for i, field := range l.Fields {
			if named(field) {
				l.Fields[i].Role = role
			} else if field.Role == role && role.isSingle() && chosen[field.Header] != string(role) {
				l.Fields[i].Role = fallback(field.Header)
			}
		}
	}
	l.Format, l.exact = l.guessFormat(), l.hasHeaders(firstExportHeader...)
	return nil
}

func (l *Layout) guessRoles() {
	best := map[Role]int{}
	for i := range l.Fields {
		role, rank := l.roleAt(i)
		if known, seen := best[role]; !seen || rank < known {
			best[role] = rank
		}
	}
	for i, field := range l.Fields {
		role, rank := l.roleAt(i)
		if role == Text || role.isSingle() && rank > best[role] {
			role = fallback(field.Header)
		}
		l.Fields[i].Role = role
	}
}

// roleAt does not take a custom field of our own export for what its name suggests.
func (l *Layout) roleAt(i int) (role Role, rank int) {
	own := len(ExportHeader)
	if i >= own && slices.EqualFunc(l.Fields[:own], ExportHeader, func(f Field, header string) bool { return f.Header == header }) {
		return Text, 0
	}
	return roleOf(l.Fields[i].Header)
}

func fallback(header string) Role {
	if clutter.MatchString(plain(caption(header))) {
		return Ignore
	}
	return Text
}

func (l *Layout) guessFormat() string {
	switch {
	case l.has(Stage):
		return "stages"
	case l.hasHeaders("Cycle Number") || l.hasHeaders("Team", "Started", "Completed", "Canceled"):
		return "linear"
	case slices.ContainsFunc(l.Fields, func(f Field) bool {
		role, rank := roleOf(f.Header)
		_, common := roleOf("key")
		return role == Key && rank < common
	}):
		return "jira"
	}
	return "spreadsheet"
}

func (l *Layout) has(role Role) bool {
	return slices.ContainsFunc(l.Fields, func(f Field) bool { return f.Role == role })
}

func (l *Layout) hasHeaders(headers ...string) bool {
	return !slices.ContainsFunc(headers, func(header string) bool {
		return !slices.ContainsFunc(l.Fields, func(f Field) bool { return plain(f.Header) == plain(header) })
	})
}

// ExportHeader heads a board's CSV export. Each of these is guessed right when it is imported.
var ExportHeader = []string{
	"Number", "Key", "Title", "Status", "Status category", "Description", "Labels", "Assignees", "Due date", "Estimate", "Blocked",
	"Parent", "Created", "Started", "Finished", "Archived", "Priority", "Start date",
}

// firstExportHeader is what every release's export has.
var firstExportHeader = ExportHeader[:slices.Index(ExportHeader, "Priority")]

// CustomHeader heads a custom field's column, after ExportHeader. It is never one of those.
func CustomHeader(name string) string {
	if slices.ContainsFunc(ExportHeader, func(header string) bool { return strings.EqualFold(header, name) }) {
		return "Custom field (" + name + ")"
	}
	return name
}
