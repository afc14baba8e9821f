package kanban

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

// A Value is a card's value of a custom field, as draft.Board.SetField takes it.
type Value struct {
	Name, Type string
	Value      any
}

// setValues returns, as Markdown, the values that no field can hold.
func (b *Builder) setValues(card *draft.Card, values []Value) string {
	var lines []string
	for _, v := range values {
		if v.Value == nil || v.Value == "" || v.Value == false || b.SetField(card, v.Name, v.Type, v.Value) {
			continue
		}
		name := draft.Literal(draft.Shorten(cmp.Or(v.Name, "Field"), draft.MaxName))
		lines = append(lines, name+": "+strings.ReplaceAll(draft.LiteralLines(fmt.Sprint(v.Value)), "\n", "\n  "))
	}
	if len(lines) > 0 {
		b.Warn(card.Title, "Values that do not fit a custom field are kept as text, in the description.")
	}
	return section("Fields", lines)
}

type Checklist struct {
	Name  string
	Items []Item
}

type Item struct {
	Markdown string
	Done     bool
}

func checklists(lists []Checklist) string {
	var parts []string
	for _, list := range lists {
		lines := make([]string, len(list.Items))
		for i, item := range list.Items {
			lines[i] = draft.TaskMark(item.Done) + strings.Join(strings.Fields(item.Markdown), " ")
		}
		parts = append(parts, "### "+cmp.Or(draft.Literal(list.Name), "Checklist"), strings.Join(lines, "\n"))
	}
	return draft.Paragraphs(parts...)
}

// An Address is an attachment that stays where it is.
type Address struct{ Name, URL string }

var linkEscapes = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "\n", "%0A", "\r", "%0D", "\t", "%09")

func links(addresses []Address) (lines []string) {
	for _, a := range addresses {
		if strings.HasPrefix(a.URL, "https://") || strings.HasPrefix(a.URL, "http://") {
			lines = append(lines, "["+draft.Literal(cmp.Or(a.Name, a.URL))+"]("+linkEscapes.Replace(a.URL)+")")
		} else {
			lines = append(lines, draft.Literal(a.Name+" "+a.URL))
		}
	}
	return lines
}

func section(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "### " + heading + "\n\n- " + strings.Join(items, "\n- ")
}
