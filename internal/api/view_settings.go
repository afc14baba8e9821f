package api

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// ViewSettings are what a saved view shows. Each has the name of its parameter in a listing, and in the app's address.
type ViewSettings struct {
	Filter
	BoardChoice

	Sort         Sort          `json:"sort,omitempty"`
	Layout       string        `json:"layout,omitempty" enum:"table,calendar,timeline" doc:"Without one, a board's cards are in columns"`
	Zoom         string        `json:"zoom,omitempty" enum:"weeks,months,quarters" doc:"The timeline's"`
	Lanes        Lanes         `json:"lanes,omitempty"`
	TableColumns []TableColumn `json:"columns,omitempty" maxItems:"100" doc:"The table's columns, such as due and field:6"`
}

type TableColumn string

func (TableColumn) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Pattern: "^([a-z]{1,20}|" + fieldName + ")$", PatternDescription: "a column's name, or field:ID"}
}

// CheckForBoard refuses what a view of one board cannot hold.
func (s ViewSettings) CheckForBoard() error {
	if len(s.Boards)+len(s.Teams) > 0 || s.Lane != "" {
		return Invalid("A view of one board takes no board, team or lane.")
	}
	return nil
}

// CheckForAllCards refuses what a view across boards cannot hold.
func (s ViewSettings) CheckForAllCards() error {
	if s.Layout != "" || s.Zoom != "" || s.Lanes != "" || len(s.TableColumns) > 0 {
		return Invalid("A view across boards takes no layout, zoom, lanes or columns.")
	}
	return CheckAcrossBoards(s.Filter, s.Sort)
}

// WithoutGone leaves out what names GoneID, and says whether anything did.
func (s ViewSettings) WithoutGone() (_ ViewSettings, incomplete bool) {
	whole := JSON(s)
	s.Labels, s.Assignees, s.Parents = withoutGone(s.Labels), withoutGone(s.Assignees), withoutGone(s.Parents)
	s.Columns, s.Fields, s.TableColumns = withoutGone(s.Columns), withoutGone(s.Fields), withoutGone(s.TableColumns)
	if namesGone(s.Sort) {
		s.Sort = ""
	}
	if namesGone(s.Lanes) {
		s.Lanes = ""
	}
	incomplete = !bytes.Equal(whole, JSON(s))
	s.Not = slices.DeleteFunc(withoutGone(s.Not), s.isEmptied)
	return s, incomplete
}

func namesGone[Value ~string](value Value) bool {
	return slices.Contains(strings.Split(string(value), ":"), strconv.Itoa(GoneID))
}

func withoutGone[Value ~string](values []Value) []Value {
	return slices.DeleteFunc(slices.Clone(values), namesGone)
}

// isEmptied is true of a filter by ids that has none.
func (f Filter) isEmptied(name FilterName) bool {
	if id, isField := strings.CutPrefix(string(name), "field:"); isField {
		return !slices.ContainsFunc(f.Fields, func(match FieldMatch) bool { return strings.HasPrefix(string(match), id+":") })
	}
	count, byIDs := map[FilterName]int{"label": len(f.Labels), "assignee": len(f.Assignees), "column": len(f.Columns), "parent": len(f.Parents)}[name]
	return byIDs && count == 0
}
