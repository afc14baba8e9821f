package api

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// GoneID stands for something that no longer exists, where leaving it out would change the meaning.
const GoneID = 999_999_999_999

// An IDMap takes the ids in a filter or a rule to others, as between a board and its export. One that it lacks becomes GoneID.
type IDMap struct {
	Columns, Labels, Cards, Fields, Templates map[int64]int64

	Options map[int64]map[int64]int64 // by the unmapped id of each field that has any
	User    func(id int64) int64      // 0 for a stranger
}

func (m IDMap) Rule(s RuleSentence) RuleSentence {
	s.When.ColumnID, s.When.LabelID = mapID(lookUpIn(m.Columns), s.When.ColumnID), mapID(lookUpIn(m.Labels), s.When.LabelID)
	s.When.FieldID = mapID(lookUpIn(m.Fields), s.When.FieldID)
	s.Filter = m.Filter(s.Filter)
	s.Actions = Map(s.Actions, func(a RuleAction) RuleAction {
		a.ColumnID, a.LabelID, a.UserID = mapID(lookUpIn(m.Columns), a.ColumnID), mapID(lookUpIn(m.Labels), a.LabelID), mapID(m.User, a.UserID)
		a.FieldID, a.TemplateID = mapID(lookUpIn(m.Fields), a.FieldID), mapID(lookUpIn(m.Templates), a.TemplateID)
		return a
	})
	return s
}

func (m IDMap) Filter(f Filter) Filter {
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

// term maps a filter's name and value, such as label:4 or field:6:12. Words, such as none, stay.
func (m IDMap) term(term string) string {
	parts := strings.SplitN(term, ":", 3)
	lookUp := map[string]func(int64) int64{
		"label": lookUpIn(m.Labels), "assignee": m.User, "parent": lookUpIn(m.Cards), "column": lookUpIn(m.Columns), "field": lookUpIn(m.Fields),
	}[parts[0]]
	if lookUp == nil || len(parts) == 1 {
		return term
	}
	if fieldID, _ := strconv.ParseInt(parts[1], 10, 64); len(parts) == 3 && m.Options[fieldID] != nil {
		parts[2] = mapDecimal(lookUpIn(m.Options[fieldID]), parts[2])
	}
	parts[1] = mapDecimal(lookUp, parts[1])
	return strings.Join(parts, ":")
}

func lookUpIn(ids map[int64]int64) func(int64) int64 { return func(id int64) int64 { return ids[id] } }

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
