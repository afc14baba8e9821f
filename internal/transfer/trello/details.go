package trello

import (
	"cmp"
	"strconv"
	"time"

	"example.com/laneway/internal/transfer/kanban"
)

func (c *converter) indexDetails() {
	for _, l := range c.Labels {
		c.AddLabel(l.ID, l.Name, l.Color)
	}
	kanban.SortBy(c.Checklists, func(list checklist) position { return list.Pos })
	c.checklists = kanban.GroupBy(c.Checklists, func(list checklist) string { return list.CardID })
	c.fieldNames = map[string]string{}
	for _, field := range c.CustomFields {
		c.fieldNames[field.ID] = field.Name
		for _, option := range field.Options {
			c.fieldNames[option.ID] = option.Value.Text
		}
	}
}

// label reads both a card's embedded labels and its ids, since old exports have no ids and trimmed ones only ids.
func (c *converter) label(source *card, converted *kanban.Card) {
	for _, l := range source.Labels {
		converted.Labels = append(converted.Labels, c.LabelIndex(l.Name, l.Color))
	}
	if len(source.Labels) < len(source.LabelIDs) {
		converted.LabelIDs = source.LabelIDs
	}
}

func (c *converter) checklistsOf(source *card) (lists []kanban.Checklist) {
	for _, list := range c.checklists[source.ID] {
		kanban.SortBy(list.Items, func(item checkItem) position { return item.Pos })
		converted := kanban.Checklist{Name: list.Name}
		for _, item := range list.Items {
			if item.Due != nil {
				item.Name += " (due " + c.Day(*item.Due) + ")"
			}
			converted.Items = append(converted.Items, kanban.Item{Markdown: item.Name, Done: item.State == "complete"})
		}
		lists = append(lists, converted)
	}
	return lists
}

func (c *converter) values(source *card) []kanban.Value {
	values := make([]kanban.Value, 0, len(source.Fields)+1)
	for _, field := range source.Fields {
		fieldType, value := c.typed(field)
		values = append(values, kanban.Value{Name: cmp.Or(c.fieldNames[field.FieldID], "Field"), Type: fieldType, Value: value})
	}
	return append(values, kanban.Value{Name: "Location", Type: "text", Value: source.Address})
}

func (c *converter) typed(field fieldValue) (fieldType string, value any) {
	v := field.Value
	if number, err := strconv.ParseFloat(v.Number, 64); err == nil {
		return "number", number
	} else if at, err := time.Parse(time.RFC3339, v.Date); err == nil {
		return "date", c.Day(at)
	} else if v.Checked != "" {
		return "checkbox", v.Checked == "true"
	} else if field.OptionID != "" {
		return "select", cmp.Or(c.fieldNames[field.OptionID], field.OptionID)
	}
	return "text", cmp.Or(v.Text, v.Number, v.Date)
}
