package sheet

import "cmp"

// priorities has the names that Jira, Linear and Planner use, as normalized by plain.
var priorities = map[string]string{
	"urgent": "urgent", "highest": "urgent", "blocker": "urgent", "critical": "urgent",
	"high": "high", "major": "high", "important": "high",
	"medium": "medium", "normal": "medium",
	"low": "low", "lowest": "low", "minor": "low", "trivial": "low",
}

func (c *converter) takePriority(in *parsedRow, cell string) bool {
	if isPlaceholder(cell) || plain(cell) == "no priority" {
		return true
	}
	priority, known := priorities[plain(cell)]
	if !known {
		c.warn(in.record.line, "Priorities that do not mean urgent, high, medium or low are kept as text in the description.")
		return false
	}
	in.card.Priority = cmp.Or(in.card.Priority, &priority)
	return *in.card.Priority == priority
}
