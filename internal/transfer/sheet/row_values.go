package sheet

import (
	"cmp"
	"strings"
	"unicode"

	"example.com/laneway/internal/transfer/draft"
)

// meaning looks a cell up among the tool's own words for a role.
func (p *profile) meaning(role Role, cell string) (meaning string, known bool) {
	meaning, known = p.values[role][strings.ToLower(cell)]
	return meaning, known
}

func (p *profile) priority(cell string) (priority string, known bool) {
	if priority, known = p.meaning(Priority, cell); !known {
		priority, known = priorities[squeezed(cell)]
	}
	return priority, known
}

func (c *converter) takePriority(in *parsedRow, cell string) bool {
	priority, known := c.tool.priority(cell)
	switch {
	case isPlaceholder(cell) || known && priority == "":
		return true
	case !known:
		c.warn(in.record.line, "Priorities that do not mean urgent, high, medium or low are kept as text in the description.")
		return false
	}
	in.card.Priority = cmp.Or(in.card.Priority, &priority)
	return *in.card.Priority == priority
}

func (c *converter) takeEstimate(in *parsedRow, cell string) bool {
	value, ok := parseEstimate(cell)
	if !ok && !isPlaceholder(cell) {
		c.warn(in.record.line, "Estimates that are not a number from 0 to 1,000,000, with at most two decimals, are kept as text in the description.")
		return false
	}
	if ok && in.card.Estimate == nil {
		in.card.Estimate = &value
	}
	return !ok || *in.card.Estimate == value
}

func (c *converter) takeOutcome(in *parsedRow, cell string) bool {
	kind, known := c.tool.meaning(Outcome, cell)
	if yes, isFlag := parseFlag(cell); !known && isFlag {
		kind = map[bool]string{true: "done", false: "todo"}[yes]
	} else if !known {
		kind = draft.KindInName(cell)
	}
	if kind == "dropped" && strings.ContainsFunc(cell, unicode.IsLetter) {
		in.record.reason = cell
	}
	in.record.outcome = cmp.Or(kind, in.record.outcome)
	return kind != "" || isPlaceholder(cell)
}

func (c *converter) noteReason(r *record, cell string) {
	if kind, _ := c.tool.meaning(Outcome, cell); kind == "dropped" {
		r.outcome, r.reason = kind, strings.Clone(cell)
	}
}

var labelColors = []string{"blue", "green", "orange", "purple", "teal", "pink", "yellow", "red"}

func (c *converter) label(name string) int {
	label := draft.Label{Name: name, Color: labelColors[len(c.board.Labels)%len(labelColors)]}
	if parts := namedParts(c.tool.label, name); parts != nil {
		label = draft.ColoredLabel(parts["name"], parts["color"])
	}
	key := matchKey(label.Name)
	if _, known := c.labels[key]; !known {
		c.labels[key], c.board.Labels = len(c.board.Labels), append(c.board.Labels, label)
	}
	return c.labels[key]
}

// comments reads a JSON list of them, or one in the tool's own spelling, or only a text.
func (c *converter) comments(cell string) (comments []draft.Comment) {
	for _, object := range jsonObjects(cell) {
		comment, _ := c.comment(object.text("text", "comment", "body"), object.text("by", "created_by", "author"), object.text("date", "created_at"))
		if comments = append(comments, comment); comment.Body == "" {
			return []draft.Comment{{Body: draft.CodeBlock("json", cell)}}
		}
	}
	if len(comments) > 0 {
		return comments
	}
	if parts := namedParts(c.tool.comment, cell); parts != nil {
		if comment, dated := c.comment(parts["text"], c.nameOf(strings.TrimSpace(parts["by"])), parts["date"]); dated {
			return []draft.Comment{comment}
		}
	}
	return []draft.Comment{{Body: c.markdown(cell)}}
}

func (c *converter) comment(text, by, date string) (comment draft.Comment, dated bool) {
	comment = draft.Comment{Body: c.markdown(text), By: c.author(by)}
	d, dated := parseDate(strings.TrimSpace(date))
	if dated {
		comment.CreatedAt = c.momentOf(d).Time
	}
	return comment, dated
}
