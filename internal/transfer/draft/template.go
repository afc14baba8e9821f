package draft

const (
	MaxTemplates    = 50
	MaxTemplateText = 65_536
	MaxSchedules    = 100
)

// A Template is what new cards can start with.
type Template struct {
	Name, Title, Description string

	Priority  *string
	Estimate  *float64
	DueInDays *int32
	Labels    []int // indexes into Board.Labels
	Assignees []Person
	Fields    map[string]any // by name
}

// A Schedule makes a template's card recur.
type Schedule struct {
	Timing

	Template *int // an index into Board.Templates, unless that one was deleted
	Column   int  // an index into Board.Columns
}

// Timing reads the same in a file, in the API and in SQL.
type Timing struct {
	Frequency string  `json:"frequency"`
	Every     int32   `json:"every"`
	Weekdays  []int32 `json:"weekdays,omitempty"`
	StartsOn  string  `json:"starts_on"`
}

func (b *Board) fitTemplates() {
	for i := range b.Templates {
		template := &b.Templates[i]
		template.Name = b.fitName("template", template.Name)
		// The fences of a code block take room too.
		template.Description = Shorten(b.fitMarkdown("template", template.Name, template.Description), MaxTemplateText)
		for j, label := range template.Labels {
			template.Labels[j] = b.FittedLabels[label]
		}
	}
}
