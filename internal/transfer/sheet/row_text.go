package sheet

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

// description puts together all of a row that has no field of its own on a card.
func (in *parsedRow) description() string {
	return draft.Paragraphs(in.card.Description, draft.Paragraphs(in.sections...),
		section("Checklist", in.tasks), section("Links", in.links), section("Fields", in.notes))
}

func section(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "### " + heading + "\n\n" + strings.Join(items, "\n")
}

// keepAsText gives a long value a section of its own, with its lines, and lists a short one.
func (c *converter) keepAsText(in *parsedRow, field *Field, cell string) {
	name := draft.Literal(field.name)
	switch {
	case !strings.Contains(cell, "\n") && !htmlTag.MatchString(cell):
		in.notes = append(in.notes, "- "+name+": "+draft.Literal(cell))
	case c.tool.markup != nil:
		in.sections = append(in.sections, section(name, []string{c.markdown(cell)}))
	default:
		in.sections = append(in.sections, section(name, []string{draft.LiteralLines(cell)}))
	}
}

// takeTasks reads ClickUp's JSON object of lists, or items between semicolons under a plural header, or one item.
func (c *converter) takeTasks(in *parsedRow, field *Field, cell string) {
	items := []string{cell}
	if lists := (map[string][]string{}); json.Unmarshal([]byte(cell), &lists) == nil {
		items = nil
		for _, name := range slices.Sorted(maps.Keys(lists)) {
			items = append(items, lists[name]...)
		}
	} else if plain(field.Header) != "task" {
		items = strings.Split(cell, ";")
	}
	if !c.has(TaskDone) {
		c.warn(in.record.line, "The file does not say which items of a checklist are done, so none is ticked.")
	}
	for _, item := range items {
		if item = draft.Literal(item); item != "" {
			in.tasks = append(in.tasks, draft.TaskMark(false)+item)
		}
	}
}

func (in *parsedRow) tickLastTask(cell string) bool {
	if len(in.tasks) == 0 {
		return false
	}
	if yes, _ := parseFlag(cell); yes || draft.KindInName(cell) == "done" {
		last := &in.tasks[len(in.tasks)-1]
		*last = strings.Replace(*last, draft.TaskMark(false), draft.TaskMark(true), 1)
	}
	return true
}

var (
	address       = regexp.MustCompile(`^https?://[^\s<>\\]+$`)
	jiraFile      = regexp.MustCompile(`^[^;]*;[^;]*;(.*);(https?://\S+)$`) // date;author;name;address
	beforeAddress = regexp.MustCompile(`[,\s]+(https?://)`)
)

// linkItems reads addresses, alone or with their names.
func linkItems(cell string) (items []string, ok bool) {
	var links [][2]string
	if objects := jsonObjects(cell); objects != nil {
		for _, object := range objects {
			links = append(links, [2]string{object.text("title", "name"), object.text("url")})
		}
	} else if parts := jiraFile.FindStringSubmatch(cell); parts != nil {
		links = [][2]string{{parts[1], parts[2]}}
	} else {
		for link := range strings.SplitSeq(beforeAddress.ReplaceAllString(cell, "\n$1"), "\n") {
			links = append(links, [2]string{"", link})
		}
	}
	for _, link := range links {
		item, ok := addressItem(link[0], link[1])
		if !ok {
			return nil, false
		}
		items = append(items, item)
	}
	return items, true
}

func addressItem(name, target string) (item string, ok bool) {
	switch {
	case !strings.HasPrefix(target, "http") || !address.MatchString(target):
		return "", false
	case name == "":
		return "- <" + target + ">", true
	}
	return "- [" + draft.Literal(name) + "](<" + target + ">)", true
}
