package sheet

import (
	"slices"
	"strings"
)

// ExportHeader heads a board's CSV export. Each of these is guessed right when it is imported.
var ExportHeader = []string{
	"Number", "Key", "Title", "Status", "Status category", "Description", "Labels", "Assignees", "Due date", "Estimate", "Blocked",
	"Parent", "Created", "Started", "Finished", "Archived", "Priority", "Start date",
	"Created in", "Started in", "Blocked by", "Related to", "Duplicate of", "Comments", "Dropped",
}

// laneway is our own export, whose cells are taken exactly as they are. Its sign is the header that every release has written.
var laneway = compiled(profile{
	format: "spreadsheet", signs: strings.Join(ExportHeader[:slices.Index(ExportHeader, "Priority")], " + "),
	headers: []headerWords{{CreatedIn: "created in", StartedIn: "started in", Related: "related to", Finished: "finished, dropped"}},
	inOrder: true, statusDecides: true,
})

func isExportHeader(name string) bool {
	return slices.ContainsFunc(ExportHeader, func(header string) bool { return squeezed(header) == squeezed(name) })
}

// typeSuffixes end the headers of the types that their values do not show.
var typeSuffixes = map[string]string{"select": " (select)", "multi_select": " (multi-select)"}

// CustomHeader heads a custom field's column, after ExportHeader. It is never one of those.
func CustomHeader(name, fieldType string) string {
	_, wrapped := caption(name)
	if _, seeming := cutType(name); wrapped || seeming != "" || isExportHeader(name) {
		name = "Custom field (" + name + ")"
	}
	return name + typeSuffixes[fieldType]
}

func cutType(header string) (rest, fieldType string) {
	for fieldType, suffix := range typeSuffixes {
		if rest, found := strings.CutSuffix(header, suffix); found {
			return rest, fieldType
		}
	}
	return header, ""
}

// An ExportedComment is an item of the JSON list under "Comments".
type ExportedComment struct {
	By   string `json:"by"`
	Date string `json:"date"`
	Text string `json:"text"`
}
