package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An outline turns a table whose rows mean something by their place, such as headings, into plain rows.
type outline struct {
	// header returns the file's header, with more fields after it.
	header func(original []string) []string
	// rows visits plain rows, which are as wide as that header.
	rows func(t *table, visit func(row) error) error
}

func adding(headers ...string) func([]string) []string {
	return func(original []string) []string { return slices.Concat(original, headers) }
}

// widened pads or cuts a row to the file's header, and adds cells after that.
func (t *table) widened(r row, more ...string) row {
	cells := make([]string, len(t.header.cells), len(t.header.cells)+len(more))
	copy(cells, r.cells)
	return row{append(cells, more...), r.line}
}

func (r row) find(header string) int {
	return slices.IndexFunc(r.cells, func(cell string) bool { return plain(cell) == header })
}

var (
	todoistLabel  = regexp.MustCompile(`\s@([^\s@]+)`)
	todoistPerson = regexp.MustCompile(` \(\d+\)$`)
)

// In Todoist's CSV a row is a section, a task, or a note on the task above. Labels are words of the title.
var todoistOutline = &outline{adding("Section", "Labels", "Comments"), func(t *table, visit func(row) error) error {
	kind, content, section := t.header.find("type"), t.header.find("content"), ""
	author, responsible, date := t.header.find("author"), t.header.find("responsible"), t.header.find("date")
	return t.eachPlainRow(func(r row) error {
		text, labels := r.cell(content), []string{}
		switch strings.ToLower(r.cell(kind)) {
		case "section":
			section = strings.Clone(text)
			return nil
		case "meta":
			return nil
		case "note":
			comment := JoinComments(ExportedComment{By: todoistPerson.ReplaceAllString(r.cell(author), ""), Date: r.cell(date), Text: text})
			return visit(t.widened(row{line: r.line}, "", "", comment))
		}
		for _, label := range todoistLabel.FindAllStringSubmatch(text, -1) {
			labels = append(labels, label[1])
		}
		r = t.widened(r, section, JoinList(labels), "")
		r.cells[content] = todoistLabel.ReplaceAllString(text, "")
		for _, person := range []int{author, responsible} {
			if person >= 0 {
				r.cells[person] = todoistPerson.ReplaceAllString(r.cell(person), "")
			}
		}
		return visit(r)
	})
}}

var numberedTitle = regexp.MustCompile(`^title \d+$`)

// A tree from Azure DevOps has each title under Title 1, Title 2 and so on, by its depth.
var azureOutline = &outline{
	func(original []string) []string {
		if (row{cells: original}).find("title 1") < 0 {
			return original
		}
		return slices.Concat(original, []string{"Title", "Level"})
	},
	func(t *table, visit func(row) error) error {
		if t.header.find("title 1") < 0 {
			return t.eachPlainRow(visit)
		}
		var titles []int
		for i, header := range t.header.cells {
			if numberedTitle.MatchString(plain(header)) {
				titles = append(titles, i)
			}
		}
		return t.eachPlainRow(func(r row) error {
			title, level := "", 0
			for depth, i := range titles {
				if r.cell(i) != "" {
					title, level = r.cell(i), depth
				}
			}
			return visit(t.widened(r, title, strconv.Itoa(level)))
		})
	},
}

// Monday writes each group as its name, the header again, its items, and a row of sums. An item's subitems
// come below it, indented, under a header of their own.
var mondayOutline = &outline{adding("Group", "Level"), func(t *table, visit func(row) error) error {
	var group string
	var subitemHeader []string
	var lone *row // has only a name, so it is a group's if the header comes next
	flush := func() error {
		item := lone
		if lone = nil; item == nil || item.line < t.header.line {
			return nil
		}
		return visit(t.widened(*item, group, "0"))
	}
	err := t.scan(func(r row) error {
		if t.isHeader(r) {
			if lone != nil {
				group = lone.cell(0)
			}
			lone, subitemHeader = nil, nil
			return nil
		}
		if err := flush(); err != nil {
			return err
		}
		switch {
		case r.filled() == 1 && r.cell(0) != "":
			lone, subitemHeader = &row{[]string{strings.Clone(r.cell(0))}, r.line}, nil
		case r.line < t.header.line:
		case plain(r.cell(0)) == "subitems":
			subitemHeader = slices.Clone(r.cells[:min(len(r.cells), maxSubitemFields)])
		case r.cell(0) != "":
			subitemHeader = nil
			return visit(t.widened(r, group, "0"))
		case subitemHeader != nil && r.cell(1) != "":
			return visit(t.asItem(r, subitemHeader, group))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}}

const maxSubitemFields = 200

// asItem puts a subitem's cells under the items' headers of the same role or name. The rest follow its name.
func (t *table) asItem(r row, headers []string, group string) row {
	item := t.widened(row{line: r.line}, group, "1")
	var rest []string
	for i := 1; i < len(headers); i++ {
		if r.cell(i) == "" {
			continue
		}
		place, role := t.header.find(plain(headers[i])), t.tool.roleOf(headers[i]).role
		if place < 0 && role != Text {
			place = slices.IndexFunc(t.header.cells, func(header string) bool { return t.tool.roleOf(header).role == role })
		}
		if place >= 0 {
			item.cells[place] = r.cell(i)
		} else if role != Key && role != Ignore {
			rest = append(rest, headers[i]+": "+r.cell(i))
		}
	}
	if len(rest) > 0 {
		item.cells[0] += " (" + strings.Join(rest, ", ") + ")"
	}
	return item
}
