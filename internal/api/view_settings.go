package api

import (
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/dbgen"
)

// ViewSettings are what a saved view shows. Each has the name of its parameter in a listing, and in the app's address.
type ViewSettings struct {
	Filter
	BoardChoice

	Sort         Sort          `json:"sort,omitempty"`
	Layout       string        `json:"layout,omitempty" enum:"table,calendar,timeline" doc:"Without one, a board's cards are in columns"`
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
	if s.Layout != "" || s.Lanes != "" || len(s.TableColumns) > 0 {
		return Invalid("A view across boards takes no layout, lanes or columns.")
	}
	return CheckAcrossBoards(s.Filter, s.Sort)
}

// ViewIDs says what becomes of each id in a board's view. One that is not in its map is dropped.
type ViewIDs struct {
	Labels, Members, Columns, Fields map[int64]int64
	// Parents stay as they are if this is nil, since they may be on any board.
	Parents map[int64]int64
	// Options are by field, and only for the fields whose values are options.
	Options map[int64]map[int64]int64
}

// MapFields fills in Fields and Options. It gives entry the id and place, from 1, of each field and option, and takes a key and a value.
func (ids *ViewIDs) MapFields(fields []dbgen.FieldSummary, entry func(id, place int64) (from, to int64)) {
	ids.Fields, ids.Options = map[int64]int64{}, map[int64]map[int64]int64{}
	for i, field := range fields {
		from, to := entry(field.ID, int64(i+1))
		ids.Fields[from] = to
		if field.Type == "select" || field.Type == "multi_select" {
			ids.Options[from] = MapIDs(field.OptionIDs, entry)
		}
	}
}

// MapIDs makes one of the maps of a ViewIDs.
func MapIDs(ids []int64, entry func(id, place int64) (from, to int64)) map[int64]int64 {
	mapped := make(map[int64]int64, len(ids))
	for i, id := range ids {
		from, to := entry(id, int64(i+1))
		mapped[from] = to
	}
	return mapped
}

// Map returns the settings with other ids, and whether any had to be dropped.
func (s ViewSettings) Map(ids ViewIDs) (_ ViewSettings, incomplete bool) {
	m := viewMapper{ViewIDs: ids}
	s.Labels = mapValues(s.Labels, m.idIn(ids.Labels))
	s.Assignees = mapValues(s.Assignees, m.idIn(ids.Members))
	s.Columns = mapValues(s.Columns, m.idIn(ids.Columns))
	if ids.Parents != nil {
		s.Parents = mapValues(s.Parents, m.idIn(ids.Parents))
	}
	s.Fields = mapValues(s.Fields, m.fieldMatch)
	s.Sort, s.Lanes = Sort(m.name(string(s.Sort))), Lanes(m.name(string(s.Lanes)))
	s.TableColumns = mapValues(s.TableColumns, m.name)
	s.Not = slices.DeleteFunc(mapValues(s.Not, m.name), s.isEmptied)
	return s, m.dropped
}

// isEmptied is true of a filter by ids that has none.
func (f Filter) isEmptied(name FilterName) bool {
	if id, isField := strings.CutPrefix(string(name), "field:"); isField {
		return !slices.ContainsFunc(f.Fields, func(match FieldMatch) bool { return strings.HasPrefix(string(match), id+":") })
	}
	count, byIDs := map[FilterName]int{"label": len(f.Labels), "assignee": len(f.Assignees), "column": len(f.Columns), "parent": len(f.Parents)}[name]
	return byIDs && count == 0
}

// A viewMapper's functions give "" for what they drop.
type viewMapper struct {
	ViewIDs

	dropped bool
}

func mapValues[Value ~string](values []Value, convert func(string) string) (mapped []Value) {
	for _, value := range values {
		if converted := convert(string(value)); converted != "" {
			mapped = append(mapped, Value(converted))
		}
	}
	return mapped
}

// idIn leaves words, such as none and me, as they are.
func (m *viewMapper) idIn(ids map[int64]int64) func(string) string {
	return func(value string) string {
		from, err := strconv.ParseInt(value, 10, 64)
		if err != nil {
			return value
		}
		to, found := ids[from]
		if !found {
			m.dropped = true
			return ""
		}
		return strconv.FormatInt(to, 10)
	}
}

// name maps the field in a name such as "-field:6".
func (m *viewMapper) name(name string) string {
	prefix, id, isField := strings.Cut(name, ":")
	if !isField {
		return name
	}
	return joinUnlessEmpty(prefix, m.idIn(m.Fields)(id))
}

func (m *viewMapper) fieldMatch(match string) string {
	field, value, _ := strings.Cut(match, ":")
	id, _ := strconv.ParseInt(field, 10, 64)
	if options, hasOptions := m.Options[id]; hasOptions {
		value = m.idIn(options)(value)
	}
	return joinUnlessEmpty(m.idIn(m.Fields)(field), value)
}

func joinUnlessEmpty(left, right string) string {
	if left == "" || right == "" {
		return ""
	}
	return left + ":" + right
}
