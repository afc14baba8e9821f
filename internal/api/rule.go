package api

import (
	"encoding/json"
	"errors"

	"example.com/laneway/internal/dbgen"
)

// RuleSentence is what a board's rule says. The SQL function check_rule_form knows which fields go with each type.
type RuleSentence struct {
	When    RuleTrigger  `json:"when"`
	Filter  Filter       `json:"filter,omitzero" doc:"What the card must pass when the rule runs. In it, me is saved as the caller's id."`
	Actions []RuleAction `json:"actions" minItems:"1" maxItems:"10" doc:"Done in order: all of them, or none"`
}

type RuleTrigger struct {
	Type     string `json:"type" enum:"card.created,card.moved,card.labeled,card.priority_set,card.field_set,card.children_done,card.tasks_done,card.due,card.stayed" example:"card.moved"`
	ColumnID *int64 `json:"column_id,omitempty" example:"2" doc:"For card.created and card.moved, the column entered, or any if absent. card.stayed needs it."`
	LabelID  *int64 `json:"label_id,omitempty" doc:"For card.labeled; any if absent"`
	Priority string `json:"priority,omitempty" enum:"urgent,high,medium,low" doc:"For card.priority_set; any if absent"`
	FieldID  *int64 `json:"field_id,omitempty" doc:"card.field_set needs it"`
	Value    any    `json:"value,omitempty" doc:"For card.field_set, as in a card's fields; any if absent"`
	Days     *int32 `json:"days,omitempty" minimum:"1" maximum:"3650" doc:"card.stayed needs it"`
}

type RuleAction struct {
	Type       string `json:"type" enum:"move,assign,unassign,label,unlabel,set_priority,set_field,set_date,comment,add_checklist,archive" example:"comment"`
	ColumnID   *int64 `json:"column_id,omitempty" doc:"move needs it. The card goes to the end of that column, on the same board."`
	UserID     *int64 `json:"user_id,omitempty" doc:"Without it, assign takes whoever set the rule off, and unassign takes everyone"`
	LabelID    *int64 `json:"label_id,omitempty" doc:"label and unlabel need it"`
	Priority   string `json:"priority,omitempty" enum:"urgent,high,medium,low" doc:"For set_priority; absent clears"`
	FieldID    *int64 `json:"field_id,omitempty" doc:"set_field needs it, and set_date needs this or date"`
	Value      any    `json:"value,omitempty" doc:"For set_field, as in a card's fields; absent clears"`
	Date       string `json:"date,omitempty" enum:"due_date,start_date" doc:"For set_date"`
	Days       *int32 `json:"days,omitempty" minimum:"0" maximum:"3650" doc:"For set_date, counted from the board's today; absent clears"`
	Body       string `json:"body,omitempty" maxLength:"5000" example:"Please add release notes." doc:"comment needs it"`
	TemplateID *int64 `json:"template_id,omitempty" doc:"add_checklist needs it: a card template"`
}

func NewRuleSentence(row dbgen.RuleSummary) (s RuleSentence, err error) {
	err = errors.Join(json.Unmarshal(row.Trigger, &s.When), json.Unmarshal(row.Condition, &s.Filter), json.Unmarshal(row.Actions, &s.Actions))
	return s, err
}
