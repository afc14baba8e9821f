package sheet

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

var listItem = regexp.MustCompile(`\s*"((?:[^"]|"")*)"\s*(?:[,;]|$)|[^,;\n]+`)

// JoinList puts several names in one cell, with quotes around those that need them.
func JoinList(names []string) string {
	items := slices.Clone(names)
	for i, name := range items {
		if strings.ContainsAny(name, ",;\"\n") || name != strings.TrimSpace(name) {
			items[i] = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		}
	}
	return strings.Join(items, ", ")
}

func splitList(cell string) (names []string) {
	if !strings.ContainsAny(cell, ",;\"\n") && strings.TrimSpace(cell) != "" {
		return []string{strings.TrimSpace(cell)}
	}
	for _, item := range listItem.FindAllStringSubmatch(cell, draft.MaxLabels+1) {
		if item[1] != "" {
			names = append(names, strings.ReplaceAll(item[1], `""`, `"`))
		} else if name := strings.TrimSpace(item[0]); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// isBracketed tells a program's list from a name such as [WIP].
func (l *Layout) isBracketed(cell string) bool {
	if l.isExport() || len(cell) < 2 || cell[0] != '[' || cell[len(cell)-1] != ']' {
		return false
	}
	return l.tool.brackets || cell[1] == '"' || cell[1] == '\'' || strings.Count(cell, "[") == 1 && strings.Contains(cell, ",")
}

// splitList also reads lists as JSON and Python write them, and [a, b].
func (l *Layout) splitList(cell string) (names []string) {
	if !l.isBracketed(cell) {
		return splitList(cell)
	}
	if json.Unmarshal([]byte(cell), &names) == nil {
		return slices.DeleteFunc(names, func(name string) bool { return strings.TrimSpace(name) == "" })
	}
	names = splitList(cell[1 : len(cell)-1])
	for i, name := range names {
		if len(name) > 2 && name[0] == '\'' && name[len(name)-1] == '\'' {
			names[i] = name[1 : len(name)-1]
		}
	}
	return names
}

type jsonObject map[string]any

// jsonObjects is nil unless the cell is a JSON list of objects.
func jsonObjects(cell string) (objects []jsonObject) {
	if !strings.HasPrefix(cell, "[{") || strings.Count(cell, "{") > maxObjects || json.Unmarshal([]byte(cell), &objects) != nil {
		return nil
	}
	return objects
}

// Each object takes far more memory than its text.
const maxObjects = 50_000

// text is the first of these members that is a string.
func (o jsonObject) text(names ...string) string {
	for _, name := range names {
		if text, isText := o[name].(string); isText {
			return text
		}
	}
	return ""
}

// JoinComments puts comments in one cell.
func JoinComments(comments ...ExportedComment) string {
	if len(comments) == 0 {
		return ""
	}
	var cell strings.Builder
	encoder := json.NewEncoder(&cell)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(comments) // strings always encode
	return strings.TrimSpace(cell.String())
}

// namedParts gives what a pattern's named groups match. It is nil if there is no pattern, or no match.
func namedParts(pattern *regexp.Regexp, text string) map[string]string {
	if pattern == nil {
		return nil
	}
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	parts := map[string]string{}
	for i, name := range pattern.SubexpNames() {
		parts[name] = match[i]
	}
	return parts
}
