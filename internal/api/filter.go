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
	Query     string       `query:"q" json:"q,omitempty" maxLength:"200" doc:"Words that must all be in the title or description, or a card's number"`
	Labels    []IDOrNone   `query:"label" json:"label,omitempty" maxItems:"100" doc:"Cards with any of these label ids; none stands for no label"`
	Assignees []UserOrNone `query:"assignee" json:"assignee,omitempty" maxItems:"100" doc:"Cards assigned to any of these user ids; also me, and none"`
	Parents   []IDOrNone   `query:"parent" json:"parent,omitempty" maxItems:"100" doc:"Children of any of these card ids; also none"`
	Due       string       `query:"due" json:"due,omitempty" enum:"overdue,today,week,none,any" doc:"In the board's time zone; week is today and the next six days"`
	Lane      string       `query:"lane" json:"lane,omitempty" pattern:"^(label|assignee|parent):(none|[0-9]{1,18})$" patternDescription:"label:ID, assignee:ID or parent:ID, where ID may be none" doc:"One swimlane"`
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

// UserOrNone is an IDOrNone, or "me" for whoever is reading.
type UserOrNone string

func (UserOrNone) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Pattern: "^([0-9]{1,18}|none|me)$", PatternDescription: "an id, me, or none"}
}
