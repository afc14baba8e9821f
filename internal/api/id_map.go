package api

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/laneway/internal/dbgen"
)

// GoneID stands for something that no longer exists, where leaving it out would change the meaning.
const GoneID = 999_999_999_999

// An IDMap takes the ids in a rule or a view to others, as between a board and its export. One that it lacks becomes GoneID.
type IDMap struct {
	Card, User func(id int64) int64 // 0 for one that is gone

	column, label, template, field func(id int64) int64
	options                        map[int64]func(id int64) int64 // by the unmapped id of each field that takes any
}

// BoardIDs are those of a board's things, each in the order of its export.
type BoardIDs struct {
	Columns, Labels, Templates []int64
	Fields                     []dbgen.FieldSummary
}

// A Direction says what the thing with an id and a place, from 1, is mapped from and to.
type Direction func(id, place int64) (from, to int64)

var (
	ToPlaces   Direction = func(id, place int64) (int64, int64) { return id, place }
	FromPlaces Direction = func(id, place int64) (int64, int64) { return place, id }
	Unchanged  Direction = func(id, _ int64) (int64, int64) { return id, id }
)

// Over maps one list of ids, and gives 0 for what is not in it.
func (d Direction) Over(ids []int64) func(int64) int64 {
	mapped := make(map[int64]int64, len(ids))
	for i, id := range ids {
		from, to := d(id, int64(i+1))
		mapped[from] = to
	}
	return func(id int64) int64 { return mapped[id] }
}

// NewIDMap leaves Card and User for the caller to set.
func NewIDMap(d Direction, ids BoardIDs) IDMap {
	m := IDMap{
		column: d.Over(ids.Columns), label: d.Over(ids.Labels), template: d.Over(ids.Templates),
		field:   d.Over(Map(ids.Fields, func(f dbgen.FieldSummary) int64 { return f.ID })),
		options: map[int64]func(int64) int64{},
	}
	for i, field := range ids.Fields {
		if from, _ := d(field.ID, int64(i+1)); field.Type == "select" || field.Type == "multi_select" {
			m.options[from] = d.Over(field.OptionIDs)
		}
	}
	return m
}

func (m IDMap) Rule(s RuleSentence) RuleSentence {
	s.When.ColumnID, s.When.LabelID = mapID(m.column, s.When.ColumnID), mapID(m.label, s.When.LabelID)
	s.When.FieldID = mapID(m.field, s.When.FieldID)
	s.Filter = m.filter(s.Filter)
	s.Actions = Map(s.Actions, func(a RuleAction) RuleAction {
		a.ColumnID, a.LabelID, a.UserID = mapID(m.column, a.ColumnID), mapID(m.label, a.LabelID), mapID(m.User, a.UserID)
		a.FieldID, a.TemplateID = mapID(m.field, a.FieldID), mapID(m.template, a.TemplateID)
		return a
	})
	return s
}

func (m IDMap) View(s ViewSettings) ViewSettings {
	s.Filter, s.TableColumns = m.filter(s.Filter), mapTerms(m, "", s.TableColumns)
	s.Sort, s.Lanes = Sort(m.term(string(s.Sort))), Lanes(m.term(string(s.Lanes)))
	return s
}

func (m IDMap) filter(f Filter) Filter {
	f.Labels, f.Assignees = mapTerms(m, "label:", f.Labels), mapTerms(m, "assignee:", f.Assignees)
	f.Parents, f.Columns = mapTerms(m, "parent:", f.Parents), mapTerms(m, "column:", f.Columns)
	f.Fields, f.Not, f.Lane = mapTerms(m, "field:", f.Fields), mapTerms(m, "", f.Not), m.term(f.Lane)
	return f
}

func mapTerms[T ~string](m IDMap, prefix string, values []T) []T {
	values = slices.Clone(values)
	for i, value := range values {
		values[i] = T(strings.TrimPrefix(m.term(prefix+string(value)), prefix))
	}
	return values
}

// term maps a filter's name and value, such as label:4 or field:6:12, or a sort. Words, such as none, stay.
func (m IDMap) term(term string) string {
	parts := strings.SplitN(term, ":", 3)
	lookUp := map[string]func(int64) int64{
		"label": m.label, "assignee": m.User, "parent": m.Card, "column": m.column, "field": m.field,
	}[strings.TrimPrefix(parts[0], "-")]
	if lookUp == nil || len(parts) == 1 {
		return term
	}
	if fieldID, _ := strconv.ParseInt(parts[1], 10, 64); len(parts) == 3 && m.options[fieldID] != nil {
		parts[2] = mapDecimal(m.options[fieldID], parts[2])
	}
	parts[1] = mapDecimal(lookUp, parts[1])
	return strings.Join(parts, ":")
}

func mapID(lookUp func(int64) int64, id *int64) *int64 {
	if id == nil {
		return nil
	}
	return new(cmp.Or(lookUp(*id), GoneID))
}

func mapDecimal(lookUp func(int64) int64, text string) string {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return text
	}
	return strconv.FormatInt(*mapID(lookUp, &id), 10)
}
