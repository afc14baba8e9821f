package trello

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/laneway/internal/transfer/draft"
)

func (c *converter) indexDetails() {
	slices.SortStableFunc(c.Checklists, func(a, b checklist) int { return cmp.Compare(a.Pos, b.Pos) })
	c.checklists = map[string][]checklist{}
	for _, list := range c.Checklists {
		c.checklists[list.CardID] = append(c.checklists[list.CardID], list)
	}
	c.fieldNames = map[string]string{}
	for _, field := range c.CustomFields {
		c.fieldNames[field.ID] = draft.Shorten(field.Name, draft.MaxName)
		for _, option := range field.Options {
			c.fieldNames[option.ID] = draft.Shorten(option.Value.Text, draft.MaxName)
		}
	}
}

// describe adds to a card's description what has no field of its own here.
func (c *converter) describe(source *card) string {
	parts := []string{source.Desc}
	for _, list := range c.checklists[source.ID] {
		parts = append(parts, c.taskList(list))
	}
	return draft.Paragraphs(append(parts, section("Attachments", links(source.Attachments)), section("Fields", c.fields(source)))...)
}

func (c *converter) taskList(list checklist) string {
	slices.SortStableFunc(list.Items, func(a, b checkItem) int { return cmp.Compare(a.Pos, b.Pos) })
	lines := make([]string, len(list.Items))
	for i, item := range list.Items {
		box := "- [ ] "
		if item.State == "complete" {
			box = "- [x] "
		}
		lines[i] = box + strings.Join(strings.Fields(item.Name), " ") // Markdown in Trello too
		if item.Due != nil {
			lines[i] += " (due " + c.day(*item.Due) + ")"
		}
	}
	return draft.Paragraphs("### "+cmp.Or(draft.Literal(list.Name), "Checklist"), strings.Join(lines, "\n"))
}

var linkEscapes = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "\n", "%0A", "\r", "%0D", "\t", "%09")

func links(attachments []attachment) (lines []string) {
	for _, a := range attachments {
		name := draft.Literal(cmp.Or(a.Name, a.URL))
		if strings.HasPrefix(a.URL, "https://") || strings.HasPrefix(a.URL, "http://") {
			lines = append(lines, "["+name+"]("+linkEscapes.Replace(a.URL)+")")
		} else {
			lines = append(lines, draft.Literal(a.Name+" "+a.URL))
		}
	}
	return lines
}

func (c *converter) fields(source *card) (lines []string) {
	add := func(name, value string) {
		if value != "" {
			lines = append(lines, draft.Literal(name+": "+value))
		}
	}
	if source.Start != nil {
		add("Start", c.day(*source.Start))
	}
	if source.DueComplete {
		add("Marked complete", "yes")
	}
	add("Location", source.Address)
	for _, field := range source.Fields {
		value := field.Value
		checked := map[string]string{"true": "yes", "false": "no"}[value.Checked]
		add(cmp.Or(c.fieldNames[field.FieldID], "Field"),
			cmp.Or(value.Text, value.Number, value.Date, checked, c.fieldNames[field.OptionID], field.OptionID))
	}
	return lines
}

func (c *converter) day(at time.Time) string { return at.In(c.board.Zone).Format(time.DateOnly) }

func section(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "### " + heading + "\n\n- " + strings.Join(items, "\n- ")
}
