package api

import (
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// Filter says which of a board's cards are meant. A card must pass every field that is set.
//
// It has one shape as query parameters, in a request's body, and as the jsonb that card_filter takes in SQL.
// It names no reader and no day, so a stored one stays right: SQL works out "me" and "today" at each use.
type Filter struct {
	Query      string           `query:"q" json:"q,omitempty" maxLength:"200" doc:"Words that must all be in the title or description, or a card's number"`
	Labels     []IDOrNone       `query:"label" json:"label,omitempty" maxItems:"100" doc:"Cards with any of these label ids; none stands for no label"`
	Assignees  []UserOrNone     `query:"assignee" json:"assignee,omitempty" maxItems:"100" doc:"Cards assigned to any of these user ids; also me, none, and name:Ann Lee for an imported name, with a space for a comma"`
	Parents    []IDOrNone       `query:"parent" json:"parent,omitempty" maxItems:"100" doc:"Children of any of these card ids; also none"`
	Due        string           `query:"due" json:"due,omitempty" enum:"overdue,today,week,none,any" doc:"In the board's time zone; week is today and the next six days"`
	Start      string           `query:"start" json:"start,omitempty" enum:"past,today,week,future,none,any" doc:"The start date, counted as for due"`
	Priorities []PriorityOrNone `query:"priority" json:"priority,omitempty" maxItems:"5" doc:"Cards with any of these priorities; also none"`
	Blocked    string           `query:"blocked" json:"blocked,omitempty" enum:"true,false" doc:"Marked as blocked, or waiting for an open blocker"`
	Columns    []DecimalID      `query:"column" json:"column,omitempty" maxItems:"100" doc:"Cards in any of these columns"`
	State      string           `query:"state" json:"state,omitempty" enum:"open,finished" doc:"Finished cards are those in done and dropped columns"`
	LabelNames []LabelName      `query:"label_name" json:"label_name,omitempty" maxItems:"100" doc:"Cards with a label of any of these names, in any letter case. Write a space for a comma."`
	Fields     []FieldMatch     `query:"field" json:"field,omitempty" maxItems:"100" doc:"Each is FIELD_ID:VALUE, and a card must match one value for each field named. A value is none, any, an option's id, true or false, ~words, a number or a date, a range such as 1..5 or ..2027-03-12, or past, today, week or future."`
	Not        []FilterName     `query:"not" json:"not,omitempty" maxItems:"100" doc:"The filters that a card must fail instead, such as label or field:6"`
	Lane       string           `query:"lane" json:"lane,omitempty" pattern:"^((label|assignee|parent):(none|[0-9]{1,18})|priority:(urgent|high|medium|low|none)|blocked:(true|false)|field:[1-9][0-9]{0,17}:(none|true|false|[0-9]{1,18}))$" patternDescription:"a filter and one of its values, such as label:4, assignee:none, priority:high, blocked:true or field:6:12" doc:"One swimlane"`
}

// Resolve is called by huma on each filter that it has read.
func (f *Filter) Resolve(huma.Context) []error {
	f.Query = strings.TrimSpace(f.Query)
	return nil
}

// IDOrNone is an id in decimal, or "none".
type IDOrNone string

func (IDOrNone) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Pattern: "^([0-9]{1,18}|none)$", PatternDescription: "an id, or none"}
}

// UserOrNone is an IDOrNone, or "me" for whoever is reading, or an imported name that has not been matched.
type UserOrNone string

func (UserOrNone) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Pattern: "^([0-9]{1,18}|none|me|name:[^,]{1,200})$", PatternDescription: "an id, me, none, or name: and a name"}
}

// DecimalID is an id as text, like a filter's other values.
type DecimalID string

func (DecimalID) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Pattern: "^[0-9]{1,18}$", PatternDescription: "an id"}
}

type PriorityOrNone string

func (PriorityOrNone) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Enum: []any{"urgent", "high", "medium", "low", "none"}}
}

type LabelName string

func (LabelName) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, MinLength: new(1), MaxLength: new(200)}
}

// A FieldMatch is a custom field's id and one value to look for, such as "6:12". SQL judges the value by the field's type.
type FieldMatch string

func (FieldMatch) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Pattern: "^[1-9][0-9]{0,17}:[^,]{1,201}$", PatternDescription: "a field's id, a colon and a value"}
}

const fieldName = "field:[1-9][0-9]{0,17}"

// A FilterName is one of a Filter's parameters, or one custom field.
type FilterName string

func (FilterName) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		Type:               huma.TypeString,
		Pattern:            "^(q|label|label_name|assignee|parent|due|start|priority|blocked|column|state|" + fieldName + ")$",
		PatternDescription: "a filter's name, such as label or field:6",
	}
}

// A Sort names an order of cards, such as "-due" or "field:6".
type Sort string

func (Sort) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		Type:               huma.TypeString,
		Pattern:            "^(manual|-?(due|start|created|updated|title|key|estimate|priority|" + fieldName + "))$",
		PatternDescription: "manual, or due, start, created, updated, title, key, estimate, priority or field:ID, with or without a leading minus",
	}
}

// Lanes names what cards are grouped into swimlanes by.
type Lanes string

func (Lanes) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		Type:               huma.TypeString,
		Pattern:            "^(assignee|label|parent|priority|blocked|" + fieldName + ")$",
		PatternDescription: "assignee, label, parent, priority, blocked or field:ID",
	}
}
