package wekan

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.com/laneway/internal/transfer/kanban"
)

var fieldTypes = map[string]string{"number": "number", "currency": "number", "date": "date", "checkbox": "checkbox", "dropdown": "select"}

// values has a card's custom fields, and those of Wekan's own that have no counterpart here.
func (c *converter) values(source card) (values []kanban.Value) {
	add := func(name, fieldType string, value any) {
		values = append(values, kanban.Value{Name: name, Type: fieldType, Value: value})
	}
	if len(c.lanes) > 1 {
		add("Swimlane", "select", c.lanes[source.SwimlaneID].Title)
	}
	for _, v := range source.Values {
		if f, known := c.fields[v.ID]; known {
			add(f.Name, cmp.Or(fieldTypes[f.Type], "text"), c.value(f, v.Value))
		}
	}
	add("Requested by", "text", source.RequestedBy)
	add("Assigned by", "text", source.AssignedBy)
	if !source.ReceivedAt.IsZero() {
		add("Received", "date", c.Day(source.ReceivedAt.Time))
	}
	if !source.EndAt.IsZero() && !c.hasEnded(source) {
		add("End", "date", c.Day(source.EndAt.Time))
	}
	if source.SpentTime > 0 {
		add("Hours spent", "number", source.SpentTime)
	}
	return values
}

func (c *converter) value(f field, value any) any {
	if parts, isList := value.([]any); isList { // of a string template
		texts := make([]string, len(parts))
		for i, part := range parts {
			texts[i] = fmt.Sprint(part)
		}
		return strings.Join(texts, ", ")
	}
	text, isText := value.(string)
	switch fieldTypes[f.Type] {
	case "select":
		return c.options[[2]string{f.ID, text}]
	case "date":
		if at, err := time.Parse(time.RFC3339, text); err == nil {
			return c.Day(at)
		}
	case "number":
		if number, err := strconv.ParseFloat(text, 64); isText && err == nil {
			return number
		}
	}
	return value
}
